//! Every triangle of a glTF scene, as it stands at rest.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Node, Skin, Value};
use nalgebra::{Matrix4, Point3, UnitQuaternion, Vector3, Vector4};

use super::document::{Document, INSTANCING};
use crate::reading::FileError;

/// Primitives that are drawn, counting each instance. They may be empty, so the triangles do not bound this.
const MAX_PRIMITIVES: usize = 1 << 21;

/// Gives `visit` each triangle of a glTF file's default scene, in glTF's own space and anticlockwise from its front,
/// with the name of its material. Returns the files that were read.
pub fn visit_triangles(
    path: &Path,
    mut visit: impl FnMut(&str, [Point3<f64>; 3]) -> Result<(), FileError>,
) -> Result<Vec<PathBuf>, FileError> {
    let document = Document::read(path)?;
    let root = &document.root;
    let places = places(&document)?;
    let mut primitives = 0;
    for index in drawn_nodes(&document)? {
        let node = &root.nodes[index];
        let Some(mesh_index) = node.mesh else { continue };
        let in_node = |error: FileError| FileError::at(format_args!("nodes[{index}]"), error);
        let in_mesh = |error: FileError| FileError::at(format_args!("meshes[{mesh_index}]"), error);
        let mesh = root.get(mesh_index).ok_or_else(|| in_node(FileError::new("its mesh does not exist")))?;
        let weights = node.weights.as_ref().or(mesh.weights.as_ref()).map_or(&[][..], Vec::as_slice);
        let joints = node.skin.map(|skin| joints(&document, skin, &places)).transpose().map_err(in_node)?;
        // A skinned mesh stands where its joints put it, wherever its node is.
        let place = if joints.is_some() { Matrix4::identity() } else { places[index] };
        let instances = instances(&document, node).map_err(in_node)?;
        primitives += mesh.primitives.len() * instances.len();
        if primitives > MAX_PRIMITIVES {
            return Err(FileError::new(format_args!("it draws over {MAX_PRIMITIVES} primitives")));
        }
        for primitive in &mesh.primitives {
            let vertices = vertices(&document, primitive, weights, joints.as_deref()).map_err(in_mesh)?;
            let triangles = triangles(&document, primitive, vertices.len()).map_err(in_mesh)?;
            let material = primitive.material.and_then(|material| root.get(material)?.name.as_deref());
            for place in instances.iter().map(|instance| place * instance) {
                let is_mirrored = place.determinant() < 0.0;
                for corners in &triangles {
                    let [a, b, c] = corners.map(|corner| place.transform_point(&vertices[corner]));
                    let front = if is_mirrored { [a, c, b] } else { [a, b, c] };
                    visit(material.unwrap_or_default(), front).map_err(in_mesh)?;
                }
            }
        }
    }
    Ok(document.sources)
}

/// Visits `roots` and all below them, each with its parent, which comes first.
fn descend(
    document: &Document,
    roots: Vec<usize>,
    mut visit: impl FnMut(usize, Option<usize>),
) -> Result<(), FileError> {
    let nodes = &document.root.nodes;
    let mut open: Vec<_> = roots.into_iter().map(|node| (node, None)).collect();
    let mut is_visited = vec![false; nodes.len()];
    while let Some((index, parent)) = open.pop() {
        let error = |cause: &str| FileError::at(format_args!("nodes[{index}]"), cause);
        let node = nodes.get(index).ok_or_else(|| error("it does not exist"))?;
        if std::mem::replace(&mut is_visited[index], true) {
            return Err(error("it has two parents, or is its own ancestor"));
        }
        visit(index, parent);
        open.extend(node.children.iter().flatten().map(|child| (child.value(), Some(index))));
    }
    Ok(())
}

/// With no scene, every node is drawn.
fn drawn_nodes(document: &Document) -> Result<Vec<usize>, FileError> {
    let root = &document.root;
    let roots = match root.scene.and_then(|scene| root.get(scene)).or(root.scenes.first()) {
        Some(scene) => scene.nodes.iter().map(|node| node.value()).collect(),
        None => orphans(document),
    };
    let mut drawn = Vec::new();
    descend(document, roots, |node, _| drawn.push(node))?;
    Ok(drawn)
}

fn orphans(document: &Document) -> Vec<usize> {
    let nodes = &document.root.nodes;
    let children = nodes.iter().flat_map(|node| node.children.iter().flatten());
    let children: HashSet<usize> = children.map(|child| child.value()).collect();
    (0..nodes.len()).filter(|node| !children.contains(node)).collect()
}

/// Where every node is. A joint need not be in the scene.
fn places(document: &Document) -> Result<Vec<Matrix4<f64>>, FileError> {
    let nodes = &document.root.nodes;
    let mut places = vec![Matrix4::identity(); nodes.len()];
    descend(document, orphans(document), |node, parent| {
        places[node] = parent.map_or(Matrix4::identity(), |parent| places[parent]) * local_matrix(&nodes[node]);
    })?;
    Ok(places)
}

fn local_matrix(node: &Node) -> Matrix4<f64> {
    match node.matrix {
        Some(columns) => Matrix4::from_column_slice(&columns).cast(),
        None => matrix_of(node.translation, node.rotation.map(|rotation| rotation.0), node.scale),
    }
}

fn matrix_of(translation: Option<[f32; 3]>, rotation: Option<[f32; 4]>, scale: Option<[f32; 3]>) -> Matrix4<f64> {
    let rotation = UnitQuaternion::new_normalize(rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]).map(f64::from).into());
    let scale = Matrix4::new_nonuniform_scaling(&Vector3::from(scale.unwrap_or([1.0; 3])).cast());
    (rotation.to_homogeneous() * scale).append_translation(&Vector3::from(translation.unwrap_or_default()).cast())
}

/// Where each copy of a node's mesh is, relative to the node.
fn instances(document: &Document, node: &Node) -> Result<Vec<Matrix4<f64>>, FileError> {
    let Some(instancing) = node.extensions.as_ref().and_then(|extensions| extensions.others.get(INSTANCING)) else {
        return Ok(vec![Matrix4::identity()]);
    };
    let translations = attribute(document, instancing, "TRANSLATION")?;
    let rotations = attribute(document, instancing, "ROTATION")?;
    let scales = attribute(document, instancing, "SCALE")?;
    let counts = [translations.len(), rotations.len(), scales.len()];
    let count = counts.into_iter().fold(1, usize::max);
    if count > MAX_PRIMITIVES || counts.iter().any(|&own| own != 0 && own != count) {
        return Err(FileError::new(format_args!("its {INSTANCING} has too many instances, or lists of two lengths")));
    }
    let instance = |at| matrix_of(translations.get(at).copied(), rotations.get(at).copied(), scales.get(at).copied());
    Ok((0..count).map(instance).collect())
}

fn attribute<const N: usize>(document: &Document, instancing: &Value, name: &str) -> Result<Vec<[f32; N]>, FileError> {
    let Some(index) = instancing["attributes"].get(name) else { return Ok(Vec::new()) };
    let index = index.as_f64().ok_or_else(|| FileError::new(format_args!("its instances' {name} is no accessor")))?;
    document.items(Index::new(index as u32))
}

/// What each joint does to the vertices that follow it.
fn joints(document: &Document, skin: Index<Skin>, places: &[Matrix4<f64>]) -> Result<Vec<Matrix4<f64>>, FileError> {
    let broken = || FileError::new("its skin does not exist, or lacks a joint or a matrix");
    let skin = document.root.get(skin).ok_or_else(broken)?;
    document.spend(skin.joints.len() * 16)?;
    let unbinds = skin.inverse_bind_matrices.map(|matrices| document.items::<16>(matrices)).transpose()?;
    let joint = |(index, node): (usize, &Index<Node>)| {
        let place = places.get(node.value())?;
        let Some(unbinds) = &unbinds else { return Some(*place) };
        Some(place * Matrix4::from_column_slice(unbinds.get(index)?).cast::<f64>())
    };
    skin.joints.iter().enumerate().map(joint).collect::<Option<_>>().ok_or_else(broken)
}

/// Moved by the `weights` of its morph targets, and then by its `joints`.
fn vertices(
    document: &Document,
    primitive: &Primitive,
    weights: &[f32],
    joints: Option<&[Matrix4<f64>]>,
) -> Result<Vec<Point3<f64>>, FileError> {
    let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else { return Ok(Vec::new()) };
    let mut vertices: Vec<Point3<f64>> =
        document.items::<3>(positions)?.into_iter().map(|position| Point3::from(position).cast()).collect();
    for (target, &weight) in primitive.targets.iter().flatten().zip(weights).filter(|&(_, &weight)| weight != 0.0) {
        let Some(shifts) = target.positions else { continue };
        for (vertex, shift) in vertices.iter_mut().zip(document.items::<3>(shifts)?) {
            *vertex += (Vector3::from(shift) * weight).cast::<f64>();
        }
    }
    let Some(joints) = joints else { return Ok(vertices) };
    let mut sums = vec![Vector4::<f64>::zeros(); vertices.len()];
    for set in 0.. {
        let both = [Semantic::Joints(set), Semantic::Weights(set)].map(|name| primitive.attributes.get(&Valid(name)));
        let [Some(&indices), Some(&shares)] = both else { break };
        let influences = document.items::<4>(indices)?.into_iter().zip(document.items::<4>(shares)?);
        for ((sum, vertex), (indices, shares)) in sums.iter_mut().zip(&vertices).zip(influences) {
            for (index, share) in indices.into_iter().zip(shares).filter(|&(_, share)| share > 0.0) {
                let missing = || FileError::new(format_args!("it names joint {index}, which its skin lacks"));
                *sum += joints.get(index as usize).ok_or_else(missing)? * vertex.to_homogeneous() * f64::from(share);
            }
        }
    }
    Ok(sums.into_iter().zip(vertices).map(|(sum, vertex)| Point3::from_homogeneous(sum).unwrap_or(vertex)).collect())
}

/// The corners of each, among `count` vertices.
fn triangles(document: &Document, primitive: &Primitive, count: usize) -> Result<Vec<[usize; 3]>, FileError> {
    let corners_of: fn(usize) -> [usize; 3] = match primitive.mode {
        _ if count == 0 => return Ok(Vec::new()),
        Valid(Mode::Triangles) => |triangle| [0, 1, 2].map(|corner| 3 * triangle + corner),
        Valid(Mode::TriangleStrip) => |triangle| [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2],
        Valid(Mode::TriangleFan) => |triangle| [0, triangle + 1, triangle + 2],
        _ => return Ok(Vec::new()),
    };
    let indices: Vec<usize> = match primitive.indices {
        Some(indices) => document.items::<1>(indices)?.into_iter().map(|[index]| index as usize).collect(),
        None => (0..count).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index >= count) {
        return Err(FileError::new(format_args!("it names vertex {index}, but has only {count}")));
    }
    let whole = (0..).map(corners_of).take_while(|corners| corners.iter().all(|&corner| corner < indices.len()));
    Ok(whole.map(|corners| corners.map(|corner| indices[corner])).collect())
}
