//! A small terrain that conforms: three octaves of value noise. Put your own in its place.

const RANGE_M: i64 = 1 << 24;
/// The wavelength in metres and the amplitude of each octave.
const OCTAVES: [(i64, f64); 3] = [(3_000_000, 1000.0), (20_000, 100.0), (100, 5.0)];

pub struct Terrain {
    pub spacings: Vec<i64>,
    pub largest: [i64; 2],
}

fn mix(hash: u64, value: u64) -> u64 {
    let stirred = (hash ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let again = (stirred ^ stirred >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    again ^ again >> 29
}

fn noise(salt: u64, x: i64, y: i64, length: i64) -> f64 {
    let (column, row) = (x.div_euclid(length), y.div_euclid(length));
    let corner = |dx, dy| mix(mix(salt, (column + dx) as u64), (row + dy) as u64) as i64 as f64 / i64::MAX as f64;
    let between = |from: f64, to: f64, metres: i64| {
        let t = metres.rem_euclid(length) as f64 / length as f64;
        from + (to - from) * t * t * (3.0 - 2.0 * t)
    };
    between(between(corner(0, 0), corner(1, 0), x), between(corner(0, 1), corner(1, 1), x), y)
}

impl Terrain {
    /// Row by row. A cell's height depends on the seed, the body and its place in metres, and on nothing else.
    pub fn heights(&self, seed: u64, body: &str, step: i64, center: &[i64], extent: &[i64]) -> Result<Vec<f32>, &'static str> {
        let spacing = *self.spacings.get(step as usize).ok_or("unknown_step")?;
        if extent.iter().zip(self.largest).any(|(&cells, most)| cells == 0 || cells > most) {
            return Err("bad_extent");
        }
        if center.iter().any(|metres| metres.abs() > RANGE_M) {
            return Err("out_of_range");
        }
        if center.iter().any(|metres| metres % spacing != 0) {
            return Err("off_grid");
        }
        let salt = body.bytes().fold(mix(1, seed), |hash, byte| mix(hash, byte.into()));
        let (width, height) = (extent[0], extent[1]);
        let cell = |index: i64| {
            let x = center[0] + (index % width - width / 2) * spacing;
            let y = center[1] + (index / width - height / 2) * spacing;
            OCTAVES.iter().map(|&(length, size)| size * noise(mix(salt, length as u64), x, y, length)).sum::<f64>() as f32
        };
        Ok((0..width * height).map(cell).collect())
    }
}
