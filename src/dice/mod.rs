//! Dice notation: parse, roll, describe and work out the odds.
