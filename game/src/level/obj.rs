//! The faces of a Wavefront OBJ file, as triangles.

use std::collections::BTreeSet;
use std::path::Path;

use earcut::Earcut;
use hitreg::nalgebra::{Point3, Vector3};
use hitreg::{FileError, files};

const MAX_MIB: u64 = 256;
const MAX_VERTICES: usize = 13_000_000;
const MAX_MATERIALS: usize = 65_536;
/// The most corners of a face that is not convex. Cutting one up can cost the square of this.
const MAX_HOLLOW_CORNERS: usize = 4096;

type Visit<'a> = &'a mut dyn FnMut(&str, [Point3<f64>; 3]) -> Result<(), FileError>;

#[derive(Default)]
struct Reader {
    vertices: Vec<Point3<f32>>,
    /// Materials are known by name alone, so that no .mtl file is needed.
    materials: BTreeSet<String>,
    material: String,
    face: Vec<Point3<f64>>,
}

/// Gives `visit` each triangle, with the name of its material.
pub(super) fn visit_triangles(path: &Path, visit: Visit) -> Result<(), FileError> {
    // Comments and names are in any code page, and only numbers matter.
    files::load_lossy(path, MAX_MIB, |text| {
        let mut reader = Reader::default();
        let mut statement = String::new();
        for (line, number) in text.lines().flat_map(|line| line.split('\r')).chain([""]).zip(1_u64..) {
            let line = without_comment(line);
            // The name of a folder may end in one too.
            let is_named = || ["mtllib", "usemtl", "o ", "g "].iter().any(|keyword| line.starts_with(keyword));
            if let Some(start) = line.strip_suffix('\\')
                && !is_named()
            {
                statement.extend([start, " "]);
                continue;
            }
            statement.push_str(line);
            reader.read(&statement, visit).map_err(|error| FileError::at(format_args!("line {number}"), error))?;
            statement.clear();
        }
        Ok(())
    })
}

/// A `#` within a material's name, as in `Paint#1` or 3ds Max's `Material #25`, starts none.
fn without_comment(line: &str) -> &str {
    let line = line.trim();
    let start = if line.starts_with("usemtl") { line.find("# ") } else { line.find('#') };
    start.map_or(line, |start| line[..start].trim_end())
}

impl Reader {
    fn read(&mut self, statement: &str, visit: Visit) -> Result<(), FileError> {
        let (keyword, rest) = statement.split_once(char::is_whitespace).unwrap_or((statement, ""));
        match keyword {
            "v" => self.vertices.push(vertex(rest)?),
            "f" => {
                self.face.clear();
                for corner in rest.split_ascii_whitespace() {
                    self.face.push(self.corner(corner)?);
                }
                if let [a, b, c] = self.face[..] {
                    return visit(&self.material, [a, b, c]);
                }
                for corners in triangles(&self.face)? {
                    visit(&self.material, corners.map(|corner| self.face[corner]))?;
                }
            }
            "usemtl" => {
                rest.trim().clone_into(&mut self.material);
                self.materials.insert(self.material.clone());
            }
            "surf" => return Err(FileError::new("it has a curved surface; export that as polygons")),
            _ => {}
        }
        if self.vertices.len() > MAX_VERTICES || self.materials.len() > MAX_MATERIALS {
            let cause = format!("the file has over {MAX_VERTICES} vertices or {MAX_MATERIALS} materials");
            return Err(FileError::new(cause));
        }
        Ok(())
    }

    /// Vertices count from 1, or back from the latest.
    fn corner(&self, word: &str) -> Result<Point3<f64>, FileError> {
        let index: isize = (word[..word.bytes().position(|byte| byte == b'/').unwrap_or(word.len())].parse())
            .map_err(|_| FileError::new("a face's corner must be the number of a vertex"))?;
        let count = self.vertices.len();
        let place = if index < 0 { count.checked_add_signed(index) } else { index.unsigned_abs().checked_sub(1) };
        let missing = || FileError::new(format_args!("a face names vertex {index}, but there are {count} before it"));
        if self.face.len() == MAX_VERTICES {
            return Err(FileError::new(format_args!("a face has over {MAX_VERTICES} corners")));
        }
        Ok(place.and_then(|place| self.vertices.get(place)).ok_or_else(missing)?.cast())
    }
}

/// What follows the third number is a colour, or a weight for curves.
fn vertex(text: &str) -> Result<Point3<f32>, FileError> {
    let mut numbers = text.split_whitespace().map(|word| word.parse().ok());
    match [(); 3].map(|()| numbers.next().flatten()) {
        [Some(x), Some(y), Some(z)] => Ok(Point3::new(x, y, z)),
        _ => Err(FileError::new("a vertex needs three numbers, with points for their decimals")),
    }
}

/// A fan, unless that would cover what the face leaves open, such as a doorway.
fn triangles(face: &[Point3<f64>]) -> Result<Vec<[usize; 3]>, FileError> {
    let fan: Vec<[usize; 3]> = (2..face.len()).map(|last| [0, last - 1, last]).collect();
    let normal_of = |&[a, b, c]: &[usize; 3]| (face[b] - face[a]).cross(&(face[c] - face[a]));
    let normal: Vector3<f64> = fan.iter().map(normal_of).sum();
    if !fan.iter().any(|corners| normal_of(corners).dot(&normal) < 0.0) {
        return Ok(fan);
    }
    if face.len() > MAX_HOLLOW_CORNERS {
        let cause = format!("a concave face has over {MAX_HOLLOW_CORNERS} corners; export it as triangles");
        return Err(FileError::new(cause));
    }
    let across = normal.iamax();
    let flat = face.iter().map(|corner| [corner[(across + 1) % 3], corner[(across + 2) % 3]]);
    let mut indices: Vec<usize> = Vec::new();
    Earcut::new().earcut(flat, &[], &mut indices);
    let facing_out =
        |&[a, b, c]: &[usize; 3]| if normal_of(&[a, b, c]).dot(&normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    Ok(indices.as_chunks().0.iter().map(facing_out).collect())
}
