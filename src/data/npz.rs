//! Arrays as NumPy's `.npz`: a zip file of `.npy` files, which `numpy.load` reads.

use std::io::{Cursor, Write};

use zip::{ZipWriter, result::ZipResult, write::FileOptions};

/// The magic string and version 1.0 of the format.
const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// The values start at a multiple of this many bytes.
const ALIGNMENT: usize = 64;

pub struct Array {
    pub name: String,
    pub shape: Vec<usize>,
    /// The last index runs fastest.
    pub values: Vec<f64>,
}

impl Array {
    pub fn list(name: impl Into<String>, values: Vec<f64>) -> Self {
        Self { name: name.into(), shape: vec![values.len()], values }
    }

    fn header(&self) -> Vec<u8> {
        let shape: String = self.shape.iter().map(|length| format!("{length},")).collect();
        let text = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({shape})}}");
        let before = MAGIC.len() + size_of::<u16>();
        let length = (before + text.len() + 1).next_multiple_of(ALIGNMENT) - before;
        [MAGIC, &(length as u16).to_le_bytes(), format!("{text:<0$}\n", length - 1).as_bytes()].concat()
    }
}

/// Fails if two arrays have one name.
pub fn write_npz(arrays: impl IntoIterator<Item = Array>) -> ZipResult<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for array in arrays {
        // A slash would make a folder of the name.
        archive.start_file(format!("{}.npy", array.name.replace(['/', '\\'], "_")), FileOptions::default())?;
        archive.write_all(&array.header())?;
        archive.write_all(&array.values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())?;
    }
    Ok(archive.finish()?.into_inner())
}
