//! The engine at play, with scripted dice.
