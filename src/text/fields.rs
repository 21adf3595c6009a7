//! The cells of a line that a spreadsheet may have saved.

use csv_core::{Reader, ReaderBuilder};

use super::is_blank;

/// Splits lines at one delimiter.
pub struct Fields {
    reader: Box<Reader>,
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl Fields {
    pub fn new(delimiter: u8) -> Self {
        let reader = Box::new(ReaderBuilder::new().delimiter(delimiter).build());
        Self { reader, text: Vec::new(), ends: Vec::new() }
    }

    /// The fields without their quotes and blanks, and without the empty ones that pad the row.
    pub fn split(&mut self, line: &str) -> Vec<&str> {
        let Self { reader, text, ends } = self;
        text.resize(line.len() + 1, 0);
        ends.resize(line.len() + 1, 0);
        reader.reset();
        let (_, _, len, ended) = reader.read_record(line.as_bytes(), text, ends);
        let (.., last) = reader.read_record(&[], &mut text[len..], &mut ends[ended..]);
        let text = str::from_utf8(&text[..len]).expect("only ASCII was taken out");
        let field = |start: &mut usize, &end: &usize| {
            Some(
                text[std::mem::replace(start, end)..end]
                    .trim_matches(|it| is_blank(it) || it == '"'),
            )
        };
        let mut fields: Vec<_> = ends[..ended + last].iter().scan(0, field).collect();
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        fields
    }
}
