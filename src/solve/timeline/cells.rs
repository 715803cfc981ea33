//! Values to draw.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// They cross to the page with every frame, so they are encoded in one copy rather than one by one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cells(pub Vec<f32>);

impl Serialize for Cells {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(&self.0))
    }
}

impl<'de> Deserialize<'de> for Cells {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = <&[u8]>::deserialize(deserializer)?;
        let mut values = vec![0.0; bytes.len() / size_of::<f32>()];
        bytemuck::cast_slice_mut(&mut values).copy_from_slice(bytes);
        Ok(Self(values))
    }
}
