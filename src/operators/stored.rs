//! A weights file: one line of JSON, and then the weights as little-endian 32-bit floats.

use serde::{Deserialize, Serialize};

use super::tasks::Task;
use super::{Design, Operator, OperatorError, Result, Scales, require};

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Version {
    lacuna_operator: u64,
}

#[derive(Serialize, Deserialize)]
struct Header {
    lacuna_operator: u64,
    design: Design,
    scales: Scales,
}

impl Header {
    /// Also gives the bytes after it.
    fn read(bytes: &[u8]) -> Result<(Self, &[u8])> {
        let (line, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
        let Ok(Version { lacuna_operator: format }) = serde_json::from_slice(line) else {
            return Err(OperatorError::BadInput("this is not a file of operator weights saved by Lacuna".into()));
        };
        require(format <= FORMAT, || format!("these weights have format {format}, which needs a newer Lacuna"))?;
        let header = serde_json::from_slice(line)
            .map_err(|error| OperatorError::BadInput(format!("the weights file is damaged: {error}")))?;
        Ok((header, rest))
    }
}

impl Operator {
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = Header { lacuna_operator: FORMAT, design: self.design.clone(), scales: self.scales };
        let mut bytes = serde_json::to_vec(&header).expect("a header is plain data");
        bytes.push(b'\n');
        bytes.extend(self.weights.iter().flat_map(|weight| weight.to_le_bytes()));
        bytes
    }

    /// The task that a file's weights are for.
    pub fn task_of(bytes: &[u8]) -> Result<Task> {
        Ok(Header::read(bytes)?.0.design.task)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (Header { design, scales, .. }, rest) = Header::read(bytes)?;
        let (plan, network) = design.build()?;
        require(rest.len() == plan.length().saturating_mul(4), || {
            format!("the weights file is damaged: it holds {} numbers of {}", rest.len() / 4, plan.length())
        })?;
        let weights: Vec<f32> = rest.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        require(weights.iter().all(|weight| weight.is_finite()), || {
            "the weights file is damaged: a weight is not a finite number".into()
        })?;
        Ok(Self { design, scales, weights, plan, network })
    }
}
