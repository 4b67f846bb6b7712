//! Reading a glTF or OBJ file's triangles.

use std::collections::BTreeSet;
use std::path::Path;

use hitreg::nalgebra::Point3;
use hitreg::{FileError, files};

use super::mesh::MeshBuilder;

const MAX_OBJ_MIB: u64 = 256;
/// With the corners of its faces. Each can become several numbers.
const MAX_OBJ_WORDS: usize = 40_000_000;
const MAX_MATERIALS: usize = 65_536;

type Visit<'a> = &'a mut dyn FnMut(&str, [Point3<f64>; 3]) -> Result<(), FileError>;

impl MeshBuilder {
    /// Adds a `.glb`, `.gltf` or `.obj`, with `scale` centimetres to its unit, or else its format's usual.
    pub(crate) fn add_file(&mut self, path: &Path, scale: Option<f32>) -> Result<(), FileError> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let scale = f64::from(scale.unwrap_or(if extension == "obj" { 1.0 } else { 100.0 }));
        let mut has_any = false;
        let mut add = |material: &str, corners: [Point3<f64>; 3]| {
            has_any = true;
            // Z goes up. That mirrors it, so two corners swap to keep its front.
            let [a, b, c] = corners.map(|corner| (corner.xzy() * scale).cast());
            self.add(material, [a, c, b])
        };
        let sources = match extension.to_str() {
            _ if !(scale > 0.0 && scale.is_finite()) => Err(FileError::new("its scale must be above 0")),
            Some("obj") => visit_obj(path, &mut add).map(|()| vec![path.to_owned()]),
            Some("glb" | "gltf") => hitreg::rig::visit_triangles(path, &mut add),
            _ => Err(FileError::new("a mesh is a .glb, .gltf or .obj file")),
        };
        let sources =
            sources.and_then(|sources| has_any.then_some(sources).ok_or(FileError::new("it has no triangles")));
        self.sources.extend(sources.map_err(|error| error.in_file(path))?);
        Ok(())
    }
}

fn visit_obj(path: &Path, visit: Visit) -> Result<(), FileError> {
    // Comments and names are in any code page, and only numbers matter.
    let bytes = files::read_bytes(path, MAX_OBJ_MIB)?;
    let text = String::from_utf8_lossy(&bytes);
    let Geometry { lines, materials } = geometry_of(text.trim_start_matches('\u{feff}'))?;
    let materials: Vec<&str> = materials.into_iter().collect();
    // Materials are known by name alone, so that no .mtl file is needed.
    let library = |_: &Path| {
        let numbers = materials.iter().enumerate().map(|(index, &name)| (name.to_owned(), index));
        Ok((vec![tobj::Material::default(); materials.len()], numbers.collect()))
    };
    let options = tobj::LoadOptions { triangulate: true, ignore_points: true, ignore_lines: true, single_index: false };
    let mut unread = lines.as_bytes();
    let (models, _) = tobj::load_obj_buf(&mut unread, &options, library).map_err(|cause| {
        let read = &lines.as_bytes()[..lines.len() - unread.len()];
        FileError::at(format_args!("line {}", read.iter().filter(|&&byte| byte == b'\n').count() - 1), cause)
    })?;
    for mesh in models.iter().map(|model| &model.mesh) {
        let material = mesh.material_id.map_or("", |index| materials[index]);
        let positions: &[[f32; 3]] = mesh.positions.as_chunks().0;
        for corners in mesh.indices.as_chunks::<3>().0 {
            visit(material, corners.map(|corner| Point3::from(positions[corner as usize]).cast()))?;
        }
    }
    Ok(())
}

/// Only the lines that give shape, after one that names a library. The others are blank, so numbers stay as they were.
struct Geometry<'a> {
    lines: String,
    materials: BTreeSet<&'a str>,
}

/// It also checks what tobj would find only at the end of an object, or not at all, when the line is no longer known.
fn geometry_of(text: &str) -> Result<Geometry<'_>, FileError> {
    let mut geometry = Geometry { lines: "mtllib none\n".to_owned(), materials: BTreeSet::new() };
    let mut vertices = 0_i64;
    let mut all_words = 0;
    for (line, number) in text.lines().zip(1_u64..) {
        let error = |cause: String| Err(FileError::at(format_args!("line {number}"), cause));
        let line = line.split('#').next().unwrap_or_default().trim();
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let words = rest.split_whitespace();
        all_words += words.clone().count();
        if all_words > MAX_OBJ_WORDS || geometry.materials.len() > MAX_MATERIALS {
            return error(format!("the file has over {MAX_OBJ_WORDS} numbers or {MAX_MATERIALS} materials"));
        }
        match keyword {
            "v" => vertices += 1,
            "f" => {
                let exists = |index: i64| index != 0 && (-vertices..=vertices).contains(&index);
                let mut indices = words.filter_map(|corner| corner.split('/').next()?.parse().ok());
                if let Some(index) = indices.find(|&index| !exists(index)) {
                    return error(format!("a face names vertex {index}, but there are {vertices} before it"));
                }
            }
            "usemtl" if !rest.is_empty() => _ = geometry.materials.insert(rest.trim()),
            _ => {
                geometry.lines.push('\n');
                continue;
            }
        }
        geometry.lines.extend([keyword, " ", rest.trim(), "\n"]);
    }
    Ok(geometry)
}
