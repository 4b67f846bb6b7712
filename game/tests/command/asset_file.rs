//! Writes `.uasset` files to test with, as the editors of three engines save them.

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Engine {
    V4_27,
    V5_1,
    V5_6,
}

#[derive(Clone, Copy)]
pub(crate) enum Property {
    Float(f32),
    Int(i32),
    Flag(bool),
    Vector([f32; 3]),
    Rotator([f32; 3]),
    /// A package, and a class in it.
    Class(&'static str, &'static str),
}

pub(crate) type Properties<'a> = &'a [(&'a str, Property)];

pub(crate) struct Asset {
    engine: Engine,
    names: Vec<String>,
    imports: Vec<Vec<u8>>,
    /// The start of each one's entry, and its body.
    exports: Vec<(Vec<u8>, Vec<u8>)>,
}

fn ints(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn text(text: &str) -> Vec<u8> {
    [&ints(&[text.len() as i32 + 1]), text.as_bytes(), &[0]].concat()
}

impl Asset {
    fn new(engine: Engine) -> Self {
        Self { engine, names: Vec::new(), imports: Vec::new(), exports: Vec::new() }
    }

    /// Each component has a name and a class.
    pub(crate) fn blueprint(
        engine: Engine,
        name: &str,
        (package, parent): (&str, &str),
        defaults: Properties,
        components: &[(&str, &str, Properties)],
    ) -> Vec<u8> {
        let mut asset = Self::new(engine);
        let [kind, parent] = [asset.engine_class("BlueprintGeneratedClass"), asset.import(package, "Class", parent)];
        let class = asset.export([kind, parent, 0], &format!("{name}_C"), &[], &[]);
        let object = asset.export([class, 0, 0], &format!("Default__{name}_C"), defaults, &[]);
        for (name, class, properties) in components {
            let class = asset.engine_class(class);
            asset.export([class, 0, object], name, properties, &[]);
        }
        asset.finish()
    }

    pub(crate) fn redirector(engine: Engine, package: &str, name: &str) -> Vec<u8> {
        let mut asset = Self::new(engine);
        let [kind, target] = [asset.engine_class("ObjectRedirector"), asset.import(package, "Class", name)];
        asset.export([kind, 0, 0], "Moved", &[], &ints(&[target]));
        asset.finish()
    }

    /// Each bone has a name, a parent and a location.
    pub(crate) fn skeleton(engine: Engine, bones: &[(&str, i32, [f32; 3])]) -> Vec<u8> {
        let mut asset = Self::new(engine);
        let count = ints(&[bones.len() as i32]);
        let mut rest = count.clone();
        for &(name, parent, _) in bones {
            rest.extend([asset.name(name), ints(&[parent]), text(name)].concat());
        }
        rest.extend(count);
        for &(_, _, [x, y, z]) in bones {
            rest.extend(asset.reals(&[0.0, 0.0, 0.0, 1.0, x, y, z, 1.0, 1.0, 1.0]));
        }
        let kind = asset.engine_class("Skeleton");
        asset.export([kind, 0, 0], "Bones", &[], &rest);
        asset.finish()
    }

    fn name(&mut self, name: &str) -> Vec<u8> {
        self.names.push(name.to_owned());
        ints(&[self.names.len() as i32 - 1, 0])
    }

    fn reals(&self, numbers: &[f32]) -> Vec<u8> {
        match self.engine {
            Engine::V4_27 => numbers.iter().flat_map(|number| number.to_le_bytes()).collect(),
            _ => numbers.iter().flat_map(|&number| f64::from(number).to_le_bytes()).collect(),
        }
    }

    fn engine_class(&mut self, name: &str) -> i32 {
        self.import("/Script/Engine", "Class", name)
    }

    fn import(&mut self, package: &str, class: &str, name: &str) -> i32 {
        [("Package", package), (class, name)].into_iter().fold(0, |outer, (class, name)| {
            let mut entry =
                [self.name("/Script/CoreUObject"), self.name(class), ints(&[outer]), self.name(name)].concat();
            entry.resize(if self.engine == Engine::V4_27 { 36 } else { 40 }, 0);
            self.imports.push(entry);
            -(self.imports.len() as i32)
        })
    }

    fn export(&mut self, [class, parent, outer]: [i32; 3], name: &str, properties: Properties, rest: &[u8]) -> i32 {
        let mut body = vec![0; usize::from(self.engine == Engine::V5_6)];
        for &(name, property) in properties {
            body.extend(self.tagged(name, property));
        }
        body.extend([&self.name("None"), &ints(&[0]), rest].concat());
        let flags = if name.starts_with("Default__") { 0x10 } else { 0 };
        let entry = [ints(&[class, parent, 0, outer]), self.name(name), ints(&[flags])].concat();
        self.exports.push((entry, body));
        self.exports.len() as i32
    }

    fn tagged(&mut self, name: &str, property: Property) -> Vec<u8> {
        let (kind, inner, value) = match property {
            Property::Float(number) => ("FloatProperty", None, number.to_le_bytes().to_vec()),
            Property::Int(number) => ("IntProperty", None, ints(&[number])),
            Property::Flag(_) => ("BoolProperty", None, Vec::new()),
            Property::Vector(numbers) => ("StructProperty", Some("Vector"), self.reals(&numbers)),
            Property::Rotator(numbers) => ("StructProperty", Some("Rotator"), self.reals(&numbers)),
            Property::Class(package, name) => ("ObjectProperty", None, ints(&[self.import(package, "Class", name)])),
        };
        let flag = if let Property::Flag(flag) = property { Some(u8::from(flag)) } else { None };
        let size = ints(&[value.len() as i32]);
        let inner = inner.map(|inner| self.name(inner));
        let middle = match (self.engine, inner) {
            (Engine::V5_6, Some(inner)) => [ints(&[1]), inner, ints(&[0]), size, vec![0]].concat(),
            (Engine::V5_6, None) => [ints(&[0]), size, vec![16 * flag.unwrap_or(0)]].concat(),
            (_, Some(inner)) => [size, ints(&[0]), inner, vec![0; 17]].concat(),
            (_, None) => [size, ints(&[0]), Vec::from_iter(flag), vec![0]].concat(),
        };
        [self.name(name), self.name(kind), middle, value].concat()
    }

    fn summary(&self, [names, imports, exports, bodies]: [i32; 4]) -> Vec<u8> {
        let start = match self.engine {
            Engine::V4_27 => ints(&[-7, 864, 522, 0, 0, bodies]),
            Engine::V5_1 => ints(&[-8, 864, 522, 1008, 0, 0, bodies]),
            Engine::V5_6 => [ints(&[-9, 864, 522, 1017, 0]), vec![0; 20], ints(&[bodies, 0])].concat(),
        };
        let soft_paths = vec![0; if self.engine == Engine::V4_27 { 0 } else { 8 }];
        let tables = ints(&[0, 0, self.exports.len() as i32, exports, self.imports.len() as i32, imports]);
        let magic = vec![0xc1, 0x83, 0x2a, 0x9e];
        [magic, start, text("None"), ints(&[0, self.names.len() as i32, names]), soft_paths, text("id"), tables]
            .concat()
    }

    fn finish(self) -> Vec<u8> {
        let names: Vec<u8> = self.names.iter().flat_map(|name| [text(name), ints(&[0])].concat()).collect();
        let imports = self.imports.concat();
        let entry_size = [104, 96, 112][self.engine as usize];
        let mut end = 0;
        let offsets =
            [self.summary([0; 4]).len(), names.len(), imports.len(), self.exports.len() * entry_size].map(|size| {
                end += size as i32;
                end
            });
        let mut file = [self.summary(offsets), names, imports].concat();
        for (start, body) in &self.exports {
            let mut entry = [start.clone(), ints(&[body.len() as i32, 0, end, 0])].concat();
            entry.resize(entry_size, 0);
            file.extend(entry);
            end += body.len() as i32;
        }
        file.extend(self.exports.into_iter().flat_map(|(_, body)| body));
        file
    }
}
