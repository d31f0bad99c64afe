//! Reads the notation of `formats.toml`. The tests use it too, to make a sample of every shape.

use crate::alphabet::Alphabet;

/// One way to write a credential of some kind, with no alternatives left in it.
pub struct Shape {
    pub kind: String,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Copy)]
pub enum Piece {
    Literal(u8),
    Run { alphabet: Alphabet, min: u8, max: Option<u8> },
}

pub fn parse(data: &str) -> Vec<Shape> {
    let formats: toml::Table = data.parse().expect("formats.toml is TOML");
    let mut shapes = Vec::new();
    for (kind, value) in &formats {
        for notation in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            let notation = notation.as_str().unwrap_or_else(|| panic!("{kind}: a shape is a string"));
            for plain in expand(&notation.replace("<uuid>", "<hex 8>-<hex 4>-<hex 4>-<hex 4>-<hex 12>")) {
                let pieces = pieces(&plain).unwrap_or_else(|| panic!("{kind}: cannot read {notation}"));
                shapes.push(Shape { kind: kind.clone(), pieces });
            }
        }
    }
    shapes
}

fn expand(notation: &str) -> Vec<String> {
    let Some((head, rest)) = notation.split_once('(') else { return vec![notation.to_owned()] };
    let (choices, tail) = rest.split_once(')').unwrap_or_else(|| panic!("unclosed bracket in {notation}"));
    choices.split('|').flat_map(|choice| expand(&format!("{head}{choice}{tail}"))).collect()
}

fn pieces(mut notation: &str) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    while let Some((literal, rest)) = notation.split_once('<') {
        let (run, rest) = rest.split_once('>')?;
        pieces.extend(literal.bytes().map(Piece::Literal));
        pieces.push(parse_run(run)?);
        notation = rest;
    }
    pieces.extend(notation.bytes().map(Piece::Literal));
    Some(pieces)
}

fn parse_run(run: &str) -> Option<Piece> {
    let (name, length) = run.split_once(' ')?;
    let alphabet = Alphabet::ALL.into_iter().find(|alphabet| format!("{alphabet:?}").eq_ignore_ascii_case(name))?;
    let (min, max) = length.split_once(['-', '+']).unwrap_or((length, length));
    let max = if max.is_empty() { None } else { Some(max.parse().ok()?) };
    Some(Piece::Run { alphabet, min: min.parse().ok()?, max })
}
