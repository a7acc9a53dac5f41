//! Convolution by Fourier transform, for tables that are too long to multiply out.

use realfft::RealFftPlanner;

use super::budget::TOO_LARGE;
use super::memory::Memory;
use super::real;
use super::table::FAINT;
use crate::dice::ErrorKind;

/// The chances of the sum of two totals with these chances.
///
/// Rounding leaves noise even where a total is impossible. A second convolution counts the ways to make each total,
/// and so tells those from the ones that are merely unlikely.
pub fn sum(one: &[f64], other: &[f64], memory: &Memory) -> Result<Vec<f64>, ErrorKind> {
    let size = (one.len() + other.len() - 1).next_power_of_two();
    // The two plans take three times the size. An input, two spectra and scratch space take it once each.
    let _working = memory.lease::<f64>(7 * size)?;
    let mut planner = RealFftPlanner::new();
    let mut chances = convolve(&mut planner, one, other)?;
    let noise = chances.iter().copied().fold(0.0, f64::max) * 1e-14;
    chances.iter_mut().filter(|chance| **chance < noise).for_each(|chance| *chance = FAINT);
    if one.contains(&0.0) || other.contains(&0.0) {
        let _more = memory.lease::<f64>(2 * size)?;
        let possible =
            |chances: &[f64]| chances.iter().map(|chance| f64::from(*chance > 0.0)).collect::<Vec<_>>();
        let ways = convolve(&mut planner, &possible(one), &possible(other))?;
        chances.iter_mut().zip(ways).filter(|(_, ways)| *ways < 0.5).for_each(|(chance, _)| *chance = 0.0);
    }
    Ok(chances)
}

fn convolve(planner: &mut RealFftPlanner<f64>, one: &[f64], other: &[f64]) -> Result<Vec<f64>, ErrorKind> {
    let length = one.len() + other.len() - 1;
    let size = length.next_power_of_two();
    let (forward, inverse) = (planner.plan_fft_forward(size), planner.plan_fft_inverse(size));
    let spectrum = |values: &[f64]| {
        let (mut padded, mut spectrum) = (forward.make_input_vec(), forward.make_output_vec());
        padded.iter_mut().zip(values).for_each(|(entry, value)| *entry = *value);
        forward.process(&mut padded, &mut spectrum).map(|()| spectrum).map_err(|_| TOO_LARGE)
    };
    let (mut product, scale) = (spectrum(one)?, real(size).recip());
    product.iter_mut().zip(spectrum(other)?).for_each(|(one, other)| *one *= other * scale);
    let mut sum = inverse.make_output_vec();
    inverse.process(&mut product, &mut sum).map_err(|_| TOO_LARGE)?;
    sum.truncate(length);
    Ok(sum)
}
