//! Reading a glTF or OBJ file's triangles.

use std::path::Path;

use hitreg::FileError;
use hitreg::nalgebra::Point3;

use super::mesh::MeshBuilder;
use super::obj;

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
            Some("obj") => obj::visit_triangles(path, &mut add).map(|()| vec![path.to_owned()]),
            Some("glb" | "gltf") => hitreg::rig::visit_triangles(path, &mut add),
            _ => Err(FileError::new("a mesh is a .glb, .gltf or .obj file")),
        };
        let sources =
            sources.and_then(|sources| has_any.then_some(sources).ok_or(FileError::new("it has no triangles")));
        self.sources.extend(sources.map_err(|error| error.in_file(path))?);
        Ok(())
    }
}
