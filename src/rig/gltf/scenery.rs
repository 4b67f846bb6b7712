//! Every triangle of a glTF scene, as it stands at rest.

use std::path::{Path, PathBuf};

use gltf::json::Node;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use nalgebra::{Matrix4, Point3, UnitQuaternion, Vector3};

use super::document::Document;
use crate::reading::FileError;

/// Primitives that are drawn, counting each instance. They may be empty, so the triangles do not bound this.
const MAX_PRIMITIVES: usize = 1 << 21;

type Visit<'a> = &'a mut dyn FnMut(&str, [Point3<f64>; 3]) -> Result<(), FileError>;

/// Gives `visit` each triangle of a glTF file's default scene, in glTF's own space and anticlockwise from its front,
/// with the name of its material. Returns the files that were read.
pub fn visit_triangles(
    path: &Path,
    mut visit: impl FnMut(&str, [Point3<f64>; 3]) -> Result<(), FileError>,
) -> Result<Vec<PathBuf>, FileError> {
    let document = Document::read(path)?;
    let root = &document.root;
    let mut open: Vec<_> = roots(&document).into_iter().map(|node| (node, Matrix4::identity())).collect();
    let mut is_visited = vec![false; root.nodes.len()];
    let mut primitives = 0;
    while let Some((index, parent)) = open.pop() {
        let error = |cause: &str| FileError::at(format_args!("nodes[{index}]"), cause);
        let node = root.nodes.get(index).ok_or_else(|| error("it does not exist"))?;
        if std::mem::replace(&mut is_visited[index], true) {
            return Err(error("it has two parents, or is its own ancestor"));
        }
        let place = parent * local_matrix(node);
        open.extend(node.children.iter().flatten().map(|child| (child.value(), place)));
        let Some(mesh) = node.mesh else { continue };
        for primitive in &root.get(mesh).ok_or_else(|| error("its mesh does not exist"))?.primitives {
            primitives += 1;
            if primitives > MAX_PRIMITIVES {
                return Err(FileError::new(format_args!("it draws over {MAX_PRIMITIVES} primitives")));
            }
            let in_mesh = |error: FileError| FileError::at(format_args!("meshes[{mesh}]"), error);
            visit_primitive(&document, primitive, &place, &mut visit).map_err(in_mesh)?;
        }
    }
    Ok(document.sources)
}

/// With no scene, every node that has no parent.
fn roots(document: &Document) -> Vec<usize> {
    let root = &document.root;
    if let Some(scene) = root.scene.and_then(|scene| root.get(scene)).or(root.scenes.first()) {
        return scene.nodes.iter().map(|node| node.value()).collect();
    }
    let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten());
    let children: std::collections::HashSet<usize> = children.map(|child| child.value()).collect();
    (0..root.nodes.len()).filter(|node| !children.contains(node)).collect()
}

fn local_matrix(node: &Node) -> Matrix4<f64> {
    if let Some(columns) = node.matrix {
        return Matrix4::from_column_slice(&columns).cast();
    }
    let rotation = UnitQuaternion::new_normalize(node.rotation.unwrap_or_default().0.map(f64::from).into());
    let scale = Matrix4::new_nonuniform_scaling(&Vector3::from(node.scale.unwrap_or([1.0; 3])).cast());
    (rotation.to_homogeneous() * scale).append_translation(&Vector3::from(node.translation.unwrap_or_default()).cast())
}

fn visit_primitive(
    document: &Document,
    primitive: &Primitive,
    place: &Matrix4<f64>,
    visit: Visit,
) -> Result<(), FileError> {
    let corners_of: fn(usize) -> [usize; 3] = match primitive.mode {
        Valid(Mode::Triangles) => |triangle| [0, 1, 2].map(|corner| 3 * triangle + corner),
        Valid(Mode::TriangleStrip) => |triangle| [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2],
        Valid(Mode::TriangleFan) => |triangle| [0, triangle + 1, triangle + 2],
        _ => return Ok(()),
    };
    let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else { return Ok(()) };
    let positions = document.items::<3>(positions)?;
    let indices: Vec<usize> = match primitive.indices {
        Some(indices) => document.items::<1>(indices)?.into_iter().map(|[index]| index as usize).collect(),
        None => (0..positions.len()).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index >= positions.len()) {
        return Err(FileError::new(format_args!("it names vertex {index}, but has only {}", positions.len())));
    }
    let material = primitive.material.and_then(|material| document.root.get(material)?.name.as_deref());
    let is_mirrored = place.determinant() < 0.0;
    for corners in (0..).map(corners_of).take_while(|corners| corners.iter().all(|&corner| corner < indices.len())) {
        let [a, b, c] = corners.map(|corner| place.transform_point(&Point3::from(positions[indices[corner]]).cast()));
        visit(material.unwrap_or_default(), if is_mirrored { [a, c, b] } else { [a, b, c] })?;
    }
    Ok(())
}
