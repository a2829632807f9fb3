//! Just enough PNG. A real server would use a crate.

use crate::msgpack::{need, Outcome};

const LONGEST_MATCH: usize = 258;

/// A value's bytes, the most significant first, are one pixel's channels. A signed value is biased by half its range.
pub fn encode(width: usize, height: usize, kind: &str, values: &[i64]) -> Outcome<Vec<u8>> {
    let size = kind[1..].parse::<usize>().unwrap() / 8;
    let range = 1i64 << (8 * size);
    let bias = if kind.starts_with('i') { range / 2 } else { 0 };
    let mut rows = Vec::with_capacity(height * (1 + width * size));
    for cell in 0..width * height {
        let biased = values.get(cell).unwrap_or(&0) + bias;
        need((0..range).contains(&biased), "a value that fits its type")?;
        rows.extend((cell % width == 0).then_some(0));
        rows.extend(&biased.to_be_bytes()[8 - size..]);
    }
    let colour_type = [0, 0, 4, 0, 6][size];
    let header = [&(width as u32).to_be_bytes()[..], &(height as u32).to_be_bytes(), &[8, colour_type, 0, 0, 0]].concat();
    Ok([b"\x89PNG\r\n\x1a\n".to_vec(), chunk(b"IHDR", &header), chunk(b"IDAT", &zlib(&rows)), chunk(b"IEND", &[])].concat())
}

fn chunk(name: &[u8], data: &[u8]) -> Vec<u8> {
    let body = [name, data].concat();
    let crc = !body.iter().fold(!0u32, |crc, &byte| (0..8).fold(crc ^ byte as u32, |it, _| it >> 1 ^ 0xedb8_8320 * (it & 1)));
    [&(data.len() as u32).to_be_bytes()[..], &body, &crc.to_be_bytes()].concat()
}

/// One block with the fixed codes of RFC 1951. It finds only long runs of one pixel, which is all that flat land has.
fn zlib(data: &[u8]) -> Vec<u8> {
    let (mut out, mut pending, mut filled) = (vec![0x78, 0x01], 0u32, 0);
    let mut code = |bits: u32, count: u32| {
        pending |= bits.reverse_bits() >> (32 - count) << filled;
        filled += count;
        while filled >= 8 {
            out.push(pending as u8);
            (pending, filled) = (pending >> 8, filled - 8);
        }
    };
    code(0b110, 3);
    let mut at = 0;
    while at < data.len() {
        if at >= 4 && data.get(at..at + LONGEST_MATCH) == Some(&data[at - 4..data.len().min(at - 4 + LONGEST_MATCH)]) {
            // The longest match, four bytes back.
            code(0b11000101_00011, 13);
            at += LONGEST_MATCH;
        } else {
            let byte = data[at] as u32;
            if byte < 144 { code(0x30 + byte, 8) } else { code(0x100 + byte, 9) }
            at += 1;
        }
    }
    // The end of the block, and enough to fill its last byte.
    code(0, 14);
    let (low, high) = data.iter().fold((1, 0), |(low, high), &byte| ((low + byte as u32) % 65521, (high + low + byte as u32) % 65521));
    out.extend((high << 16 | low).to_be_bytes());
    out
}
