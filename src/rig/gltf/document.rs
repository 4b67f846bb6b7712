//! A glTF file's JSON and buffers, and the numbers in them.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use base64::Engine;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;
use gltf::json::validation::USize64;
use gltf::json::{Accessor, Index, Root, Value, deserialize};

use crate::reading::{FileError, check_json_bulk, read_bytes};

const MAX_MIB: u64 = 512;
/// Numbers decoded in all. Accessors can share their bytes, so the file's size does not bound this.
const MAX_NUMBERS: usize = 1 << 27;

pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
/// Words in the names of extensions that bear only on how a scene looks or sounds.
const LOOKS: [&str; 7] = ["material", "texture", "light", "technique", "audio", "xmp", "animation_pointer"];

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
        let root = parse(&json).map_err(|error| FileError::new(format_args!("not glTF 2: {error}")))?;
        if let Some(name) = root.extensions_required.iter().find(|name| !can_do_without(name)) {
            return Err(FileError::new(format_args!(
                "it requires {name}, which may change its shapes; export it without that"
            )));
        }
        let mut sources = vec![path.to_owned()];
        let mut buffers = Vec::new();
        let mut total = 0;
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
        let sparse_count = accessor.sparse.as_ref().map_or(0, |sparse| sparse.count.0);
        let count = usize::try_from(accessor.count.0.saturating_add(sparse_count)).unwrap_or(usize::MAX);
        self.spend(count.saturating_mul(N)).map_err(|refusal| error(refusal.cause()))?;

        let items = self.decode(accessor, component).ok_or_else(|| match self.compression() {
            Some(extension) => error(&format!("it is compressed with {extension}; export the model without that")),
            None => error("it lies outside its buffer"),
        })?;
        if items.as_flattened().iter().all(|number| number.is_finite()) {
            Ok(items)
        } else {
            Err(error("a number in it is not finite"))
        }
    }

    /// Counts `numbers` against the limit.
    pub(super) fn spend(&self, numbers: usize) -> Result<(), FileError> {
        let left = self.numbers_left.get().checked_sub(numbers);
        self.numbers_left.set(left.ok_or_else(|| FileError::new("the model has too many numbers"))?);
        Ok(())
    }

    fn compression(&self) -> Option<&String> {
        self.root.extensions_required.iter().find(|name| name.ends_with("_compression"))
    }

    /// One that has no view is all zeros, but for what its sparse part gives.
    fn decode<const N: usize>(&self, accessor: &Accessor, component: ComponentType) -> Option<Vec<[f32; N]>> {
        let size = component.size();
        let item =
            |bytes: &[u8]| std::array::from_fn(|part| number(&bytes[part * size..], component, accessor.normalized));
        let mut items: Vec<[f32; N]> = match (accessor.buffer_view, &accessor.sparse) {
            (Some(view), _) => self.elements(view, accessor.byte_offset, accessor.count, size * N)?.map(item).collect(),
            (None, None) if self.compression().is_some() => return None,
            (None, _) => vec![[0.0; N]; accessor.count.0 as usize],
        };
        if let Some(Sparse { count, indices, values, .. }) = &accessor.sparse {
            let Valid(IndexComponentType(kind)) = indices.component_type else { return None };
            let places = self.elements(indices.buffer_view, Some(indices.byte_offset), *count, kind.size())?;
            let values = self.elements(values.buffer_view, Some(values.byte_offset), *count, size * N)?;
            for (place, value) in places.zip(values) {
                let place = place.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte));
                *items.get_mut(place)? = item(value);
            }
        }
        Some(items)
    }

    /// The bytes of `count` elements of `size`, if all are within the view.
    fn elements(
        &self,
        view: Index<View>,
        offset: Option<USize64>,
        count: USize64,
        size: usize,
    ) -> Option<impl Iterator<Item = &[u8]>> {
        let view = self.root.get(view)?;
        let number = |number: Option<USize64>| usize::try_from(number.map_or(0, |number| number.0)).ok();
        let whole = self.buffers.get(view.buffer.value())?.get(number(view.byte_offset)?..)?;
        let bytes = whole.get(..number(Some(view.byte_length))?)?.get(number(offset)?..)?;
        let count = number(Some(count))?;
        let stride = view.byte_stride.map_or(size, |stride| stride.0);
        let end = count.checked_sub(1).map_or(Some(0), |last| last.checked_mul(stride)?.checked_add(size))?;
        (end <= bytes.len()).then(|| (0..count).map(move |index| &bytes[index * stride..][..size]))
    }
}

/// Whether a file that requires this extension can be read. Compressed data is refused where it is needed.
fn can_do_without(extension: &str) -> bool {
    [INSTANCING, "KHR_mesh_quantization"].contains(&extension)
        || extension.ends_with("_compression")
        || LOOKS.iter().any(|word| extension.contains(word))
}

/// The crate is stricter than the specification: it requires a scene's nodes and a channel's node, takes only an
/// object for `extras`, and no `3.0` for an integer.
fn parse(json: &[u8]) -> Result<Root, gltf::json::Error> {
    Root::from_slice(json).or_else(|error| {
        let mut value: Value = deserialize::from_slice(json)?;
        simplify(&mut value);
        for scene in list(&mut value, "scenes").into_iter().flatten().filter_map(Value::as_object_mut) {
            scene.entry("nodes").or_insert(Value::Array(Vec::new()));
        }
        for channels in list(&mut value, "animations").into_iter().flatten().filter_map(|clip| list(clip, "channels")) {
            channels.retain(|channel| channel.get("target").is_none_or(|target| target.get("node").is_some()));
        }
        // The first error has its line.
        deserialize::from_value(value).map_err(|_| error)
    })
}

/// Drops all `extras`, and writes whole numbers as integers.
fn simplify(value: &mut Value) {
    match value {
        Value::Object(object) => {
            object.remove("extras");
            object.values_mut().for_each(simplify);
        }
        Value::Array(items) => items.iter_mut().for_each(simplify),
        Value::Number(number) => {
            if let Some(float) = number.as_f64()
                && float == f64::from(float as u32)
            {
                *number = (float as u32).into();
            }
        }
        _ => {}
    }
}

fn list<'a>(owner: &'a mut Value, key: &str) -> Option<&'a mut Vec<Value>> {
    owner.get_mut(key)?.as_array_mut()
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
