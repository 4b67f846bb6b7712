//! A skeleton's reference pose.

use hitreg::FileError;
use hitreg::nalgebra::{Quaternion, UnitQuaternion, Vector3};

use super::package::{DOUBLES, Package};

const MAX_BONES: usize = 16_384;
/// The greatest size of a location or a scale.
const MAX_SIZE: f64 = 1e6;

/// A bone, which is placed relative to its parent, which comes before it.
#[derive(Clone, Debug)]
pub(in crate::command::import) struct Bone {
    pub(in crate::command::import) name: String,
    pub(in crate::command::import) parent: Option<usize>,
    pub(in crate::command::import) location: Vector3<f32>,
    pub(in crate::command::import) rotation: UnitQuaternion<f32>,
    pub(in crate::command::import) scale: Vector3<f32>,
}

impl Package {
    pub(in crate::command::import) fn bones(&self) -> Result<Vec<Bone>, FileError> {
        let skeleton = self.find_export("Skeleton").ok_or_else(|| FileError::new("it holds no skeleton"))?;
        let (_, mut bytes) = self.read_object(skeleton)?;
        let count = bytes.size()?;
        if count > MAX_BONES {
            return Err(bytes.error(format_args!("its skeleton has over {MAX_BONES} bones")));
        }
        let mut links = Vec::new();
        for index in 0..count {
            let name = self.name(&mut bytes)?;
            let parent = usize::try_from(bytes.int()?).ok();
            let _exported_name = bytes.text()?;
            if parent.is_some_and(|parent| parent >= index) {
                return Err(bytes.error(format_args!("the bone {name} comes before its parent")));
            }
            links.push((name, parent));
        }
        if bytes.size()? != count {
            return Err(bytes.error("its skeleton has not one pose for each bone"));
        }
        let place = |(name, parent): (String, Option<usize>)| {
            let numbers: [f64; 10] = bytes.reals(self.ue5_version >= DOUBLES)?;
            let [i, j, k, w, x, y, z, long, wide, high] = numbers.map(|number| number as f32);
            let rotation = UnitQuaternion::try_new(Quaternion::new(w, i, j, k), 0.5);
            let is_bounded = numbers.iter().all(|number| number.abs() <= MAX_SIZE);
            let (Some(rotation), true) = (rotation, is_bounded) else {
                return Err(bytes.error(format_args!("the bone {name} has no sound pose")));
            };
            Ok(Bone { name, parent, location: Vector3::new(x, y, z), rotation, scale: Vector3::new(long, wide, high) })
        };
        links.into_iter().map(place).collect()
    }
}
