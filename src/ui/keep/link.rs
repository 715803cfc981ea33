//! Links. All of one follows the `#`, which a browser never sends to a server.
//!
//! `#v2=…` is a project file in zlib's format, whose checksum shows any damage. `#v1=…` was bare deflated JSON.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use js_sys::Uint8Array;
use miniz_oxide::{
    deflate::compress_to_vec_zlib,
    inflate::{TINFLStatus, decompress_to_vec_with_limit, decompress_to_vec_zlib_with_limit},
};

use super::work::{MOST_JSON_BYTES, Unreadable, Work};
use crate::{lesson::BUILT_IN, model::gallery, ui::store::Store};

/// Packing more than this would hold up the page, for an address that browsers might refuse.
pub const MOST_PACKED_BYTES: usize = 1 << 20;
const DAMAGED: &str = "This link is damaged, perhaps cut short when it was copied. Ask for it again.";

pub enum Target {
    Work(Box<Work>),
    Model(&'static str),
    Lesson(&'static str),
}

/// The page's address, without any options for embedding.
pub fn site() -> String {
    let address = gloo_utils::window().location().href().unwrap_or_default();
    address.split(['?', '#']).next().unwrap_or_default().into()
}

/// A URL that reopens what is on show, but for the user's table.
pub fn url(store: &Store) -> Result<String, String> {
    let fragment = pack(&Work { table: None, ..store.work() }, MOST_JSON_BYTES);
    Ok(site() + &fragment.ok_or("this is too large for a link; save a project file")?)
}

/// With its `#`. Nothing, if there is more to pack than `most_bytes`.
pub fn pack(work: &Work, most_bytes: usize) -> Option<String> {
    let (mut bytes, table) = (work.project_text().into_bytes(), work.table_bytes());
    (bytes.len() + table.length() as usize <= most_bytes).then(|| {
        bytes.extend(table.to_vec());
        format!("#v2={}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&bytes, 3)))
    })
}

pub fn unpack(fragment: &str) -> Result<Target, String> {
    let (kind, value) = fragment.trim_start_matches('#').split_once('=').ok_or(DAMAGED)?;
    let newer = |format: u32| format!("This link is in format {format}, from a newer Lacuna. Open it there.");
    let work = match (kind, kind.strip_prefix('v').and_then(|number| number.parse().ok())) {
        ("model", _) => {
            let unknown = || format!("The gallery has no model called “{value}”. Choose one from the list at the top.");
            return gallery::text(value).map(Target::Model).ok_or_else(unknown);
        }
        ("lesson", _) => {
            let unknown = || format!("There is no lesson called “{value}”. Choose one under Lessons.");
            return BUILT_IN.into_iter().find(|name| *name == value).map(Target::Lesson).ok_or_else(unknown);
        }
        (_, Some(1)) => Work::read(&inflate(value, false)?, None).ok_or(DAMAGED)?,
        (_, Some(2)) => match Work::from_project(&Uint8Array::from(&inflate(value, true)?[..])) {
            Ok(work) => work,
            Err(Unreadable::Newer(format)) => return Err(newer(format)),
            Err(_) => return Err(DAMAGED.into()),
        },
        (_, Some(format)) => return Err(newer(format)),
        _ => return Err(DAMAGED.into()),
    };
    Ok(Target::Work(Box::new(work)))
}

fn inflate(packed: &str, has_checksum: bool) -> Result<Vec<u8>, String> {
    let decompress = if has_checksum { decompress_to_vec_zlib_with_limit } else { decompress_to_vec_with_limit };
    decompress(&URL_SAFE_NO_PAD.decode(packed).or(Err(DAMAGED))?, MOST_JSON_BYTES).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => {
            format!(
                "This link unpacks to over {} MB, which is too much. Ask for a project file.",
                MOST_JSON_BYTES >> 20
            )
        }
        _ => DAMAGED.into(),
    })
}
