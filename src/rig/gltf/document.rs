//! A glTF file's JSON and buffers, and the numbers in them.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use base64::Engine;
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root};

use crate::reading::{FileError, check_json_bulk, read_bytes};

const MAX_MIB: u64 = 512;
/// Numbers decoded in all. Accessors can share their bytes, so the file's size does not bound this.
const MAX_NUMBERS: usize = 1 << 27;

pub(super) struct Document {
    pub(super) root: Root,
    /// The model's own file, and then those of its buffers.
    pub(super) sources: Vec<PathBuf>,
    buffers: Vec<Vec<u8>>,
    numbers_left: Cell<usize>,
}

impl Document {
    pub(super) fn read(path: &Path) -> Result<Self, FileError> {
        let bytes = read_bytes(path, MAX_MIB)?;
        let (json, mut blob) = match bytes.first_chunk::<12>() {
            Some(&[b'g', b'l', b'T', b'F', .., a, b, c, d]) if u32::from_le_bytes([a, b, c, d]) >= 12 => {
                let glb = gltf::Glb::from_slice(&bytes)
                    .map_err(|error| FileError::new(format_args!("a broken .glb: {error}")))?;
                (glb.json, glb.bin.map(|blob| blob.into_owned()))
            }
            _ => (bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes).into(), None),
        };
        check_json_bulk(&json)?;
        let root = Root::from_slice(&json).map_err(|error| FileError::new(format_args!("not glTF 2: {error}")))?;
        let mut sources = vec![path.to_owned()];
        let (mut buffers, mut total) = (Vec::new(), 0);
        for (index, buffer) in root.buffers.iter().enumerate() {
            let data = buffer
                .uri
                .as_ref()
                .map_or_else(|| Ok(blob.take().unwrap_or_default()), |uri| fetch(uri, path, &mut sources));
            let data = data.map_err(|cause| FileError::at(format_args!("buffers[{index}]"), cause))?;
            total += data.len() as u64;
            if total > MAX_MIB << 20 {
                return Err(FileError::new(format_args!("its buffers are over the limit of {MAX_MIB} MiB")));
            }
            buffers.push(data);
        }
        Ok(Self { root, sources, buffers, numbers_left: Cell::new(MAX_NUMBERS) })
    }

    /// The items of an accessor that has `N` finite numbers in each.
    pub(super) fn items<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>, FileError> {
        let error = |cause: &str| FileError::at(format_args!("accessors[{index}]"), cause);
        let accessor = self.root.get(index).ok_or_else(|| error("it does not exist"))?;
        let component = match (accessor.component_type, accessor.type_) {
            (Valid(GenericComponentType(component)), Valid(shape)) if shape.multiplicity() == N => component,
            _ => return Err(error("it has the wrong type for its use")),
        };
        let view = accessor.buffer_view.and_then(|view| self.root.get(view)).filter(|_| accessor.sparse.is_none());
        let view = view.ok_or_else(|| error("it is sparse or compressed; export the model without that"))?;
        let count = usize::try_from(accessor.count.0).unwrap_or(usize::MAX);
        let left = self.numbers_left.get().checked_sub(count.saturating_mul(N));
        self.numbers_left.set(left.ok_or_else(|| error("the model has too many numbers"))?);

        let offset =
            |offset: Option<gltf::json::validation::USize64>| usize::try_from(offset.map_or(0, |offset| offset.0)).ok();
        let (size, stride) = (component.size(), view.byte_stride.map_or(component.size() * N, |stride| stride.0));
        let bytes = || {
            let whole = self.buffers.get(view.buffer.value())?.get(offset(view.byte_offset)?..)?;
            whole.get(..offset(Some(view.byte_length))?)?.get(offset(accessor.byte_offset)?..)
        };
        let bytes = bytes().ok_or_else(|| error("it lies outside its buffer"))?;
        let item = |index: usize| {
            let bytes = bytes.get(index.checked_mul(stride)?..)?.get(..size * N)?;
            Some(std::array::from_fn(|part| number(&bytes[part * size..], component, accessor.normalized)))
        };
        let items: Vec<[f32; N]> =
            (0..count).map(item).collect::<Option<_>>().ok_or_else(|| error("it lies outside its buffer"))?;
        if items.as_flattened().iter().all(|number| number.is_finite()) {
            Ok(items)
        } else {
            Err(error("a number in it is not finite"))
        }
    }
}

fn number(bytes: &[u8], component: ComponentType, is_normalized: bool) -> f32 {
    let (value, most) = match component {
        ComponentType::I8 => (f32::from(bytes[0].cast_signed()), 127.0),
        ComponentType::U8 => (f32::from(bytes[0]), 255.0),
        ComponentType::I16 => (f32::from(i16::from_le_bytes([bytes[0], bytes[1]])), 32_767.0),
        ComponentType::U16 => (f32::from(u16::from_le_bytes([bytes[0], bytes[1]])), 65_535.0),
        ComponentType::U32 => return u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as f32,
        ComponentType::F32 => return f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
    };
    if is_normalized { (value / most).max(-1.0) } else { value }
}

/// Embedded data, or a file in the model's own folder or below, after links have been followed.
fn fetch(uri: &str, model: &Path, sources: &mut Vec<PathBuf>) -> Result<Vec<u8>, String> {
    if let Some((_, encoded)) = uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
        return base64::prelude::BASE64_STANDARD.decode(encoded).map_err(|error| format!("broken base64: {error}"));
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    let outside = || format!("{name:?} is not a file in the model's own folder or below");
    let is_plain =
        |part: std::path::Component| matches!(part, std::path::Component::Normal(_) | std::path::Component::CurDir);
    if name.contains(':') || !Path::new(&name).components().all(is_plain) {
        return Err(outside());
    }
    let folder = model.with_file_name(".").canonicalize().map_err(|error| error.to_string())?;
    let path = folder.join(&name).canonicalize().map_err(|error| format!("{name:?}: {error}"))?;
    if !path.starts_with(&folder) || !path.is_file() {
        return Err(outside());
    }
    let bytes = read_bytes(&path, MAX_MIB).map_err(|error| format!("{name:?}: {error}"))?;
    sources.push(path);
    Ok(bytes)
}
