//! Writes the provider formats as the tables that `detect::secrets::formats` searches.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::alphabet::Alphabet;
use crate::format_index::{BUCKETS, RUN, UNBOUNDED, bucket_by_length, bucket_by_prefix};
use crate::shapes::{self, Piece};

pub fn generate(data: &str) -> String {
    let mut shapes = shapes::parse(data);
    // The more a shape spells out, the sooner it is tried: `sk-ant-admin` before `sk-ant-`.
    shapes.sort_by_key(|shape| Reverse(shape.pieces.iter().filter(|piece| matches!(piece, Piece::Literal(_))).count()));

    let (mut kinds, mut encoded) = (String::new(), Vec::new());
    let mut buckets = vec![Vec::new(); BUCKETS];
    for shape in &shapes {
        let (kind_start, shape_start) = (kinds.len(), encoded.len());
        kinds.push_str(&shape.kind);
        for &piece in &shape.pieces {
            match piece {
                Piece::Literal(byte) => encoded.push(byte),
                Piece::Run { alphabet, min, max } => {
                    encoded.extend([RUN | alphabet as u8, min, max.unwrap_or(UNBOUNDED)]);
                }
            }
        }
        for bucket in buckets_of(&shape.pieces) {
            buckets[bucket].push([shape_start, encoded.len(), kind_start, kinds.len()]);
        }
    }
    let mut starts = vec![0];
    for bucket in &buckets {
        starts.push(starts[starts.len() - 1] + bucket.len());
    }
    let entries = buckets.concat();
    format!(
        "const KINDS: &str = {kinds:?};
        static SHAPES: [u8; {}] = {encoded:?};
        static ENTRIES: [[u16; 4]; {}] = {entries:?};
        static BUCKET_STARTS: [u16; BUCKETS + 1] = {starts:?};",
        encoded.len(),
        entries.len(),
    )
}

fn buckets_of(pieces: &[Piece]) -> BTreeSet<usize> {
    if let [Piece::Literal(first), Piece::Literal(second), third, ..] = *pieces {
        let may_be_third = |&byte: &u8| match third {
            Piece::Literal(literal) => byte == literal,
            Piece::Run { alphabet, .. } => alphabet.has(byte),
        };
        return (0..RUN).filter(may_be_third).map(|third| bucket_by_prefix([first, second, third])).collect();
    }
    let (mut shortest, mut longest, mut next) = (0, 0, 0);
    for &piece in pieces {
        match piece {
            Piece::Literal(byte) if Alphabet::Alnum.has(byte) => (shortest, longest) = (shortest + 1, longest + 1),
            Piece::Literal(byte) => {
                next = byte;
                break;
            }
            Piece::Run { min, max, .. } => {
                shortest += usize::from(min);
                longest += usize::from(max.unwrap_or(UNBOUNDED));
            }
        }
    }
    // A shape with no punctuation of its own may be followed by any.
    let followers = if next == 0 { b"\0.:=".as_slice() } else { &[next] };
    (shortest..=longest).flat_map(|length| followers.iter().map(move |&next| bucket_by_length(length, next))).collect()
}
