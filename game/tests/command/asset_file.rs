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
    /// A package, and the class and name of an asset in it.
    Object(&'static str, &'static str, &'static str),
    Name(&'static str),
    Struct(Properties<'static>),
    Structs(&'static [Properties<'static>]),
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

    /// One object of a class, such as a data asset.
    pub(crate) fn object(
        engine: Engine,
        name: &str,
        (package, class): (&str, &str),
        properties: Properties,
    ) -> Vec<u8> {
        let mut asset = Self::new(engine);
        let class = asset.import(package, "Class", class);
        asset.export([class, 0, 0], name, properties, &[]);
        asset.finish()
    }

    pub(crate) fn table(engine: Engine, name: &str, rows: &[(&str, Properties)]) -> Vec<u8> {
        let mut asset = Self::new(engine);
        let mut rest = ints(&[rows.len() as i32]);
        for (row, properties) in rows {
            rest.extend([asset.name(row), asset.members(properties)].concat());
        }
        let class = asset.engine_class("DataTable");
        asset.export([class, 0, 0], name, &[], &rest);
        asset.finish()
    }

    pub(crate) fn physics(engine: Engine, bodies: &[Properties]) -> Vec<u8> {
        let mut asset = Self::new(engine);
        let [class, body_class] = ["PhysicsAsset", "SkeletalBodySetup"].map(|class| asset.engine_class(class));
        let owner = asset.export([class, 0, 0], "Bodies", &[], &[]);
        for (number, body) in bodies.iter().enumerate() {
            asset.export([body_class, 0, owner], &format!("Body{number}"), body, &[]);
        }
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
        body.extend([&self.members(properties), &ints(&[0]), rest].concat());
        let flags = if name.starts_with("Default__") { 0x10 } else { 0 };
        let entry = [ints(&[class, parent, 0, outer]), self.name(name), ints(&[flags])].concat();
        self.exports.push((entry, body));
        self.exports.len() as i32
    }

    fn members(&mut self, properties: Properties) -> Vec<u8> {
        let tagged: Vec<u8> = properties.iter().flat_map(|&(name, property)| self.tagged(name, property)).collect();
        [tagged, self.name("None")].concat()
    }

    fn tagged(&mut self, name: &str, property: Property) -> Vec<u8> {
        let (types, value): (&[&str], _) = match property {
            Property::Float(number) => (&["FloatProperty"], number.to_le_bytes().to_vec()),
            Property::Int(number) => (&["IntProperty"], ints(&[number])),
            Property::Flag(_) => (&["BoolProperty"], Vec::new()),
            Property::Name(name) => (&["NameProperty"], self.name(name)),
            Property::Vector(numbers) => (&["StructProperty", "Vector"], self.reals(&numbers)),
            Property::Rotator(numbers) => (&["StructProperty", "Rotator"], self.reals(&numbers)),
            Property::Class(package, name) => (&["ObjectProperty"], ints(&[self.import(package, "Class", name)])),
            Property::Object(package, class, name) => (&["ObjectProperty"], ints(&[self.import(package, class, name)])),
            Property::Struct(members) => (&["StructProperty", "Own"], self.members(members)),
            Property::Structs(items) => {
                let all: Vec<u8> = items.iter().flat_map(|members| self.members(members)).collect();
                let has_inner_tag = self.engine != Engine::V5_6;
                let inner = if has_inner_tag {
                    self.tag(name, &["StructProperty", "Own"], all.len(), None)
                } else {
                    Vec::new()
                };
                (&["ArrayProperty", "StructProperty", "Own"], [ints(&[items.len() as i32]), inner, all].concat())
            }
        };
        let flag = if let Property::Flag(flag) = property { Some(u8::from(flag)) } else { None };
        [self.tag(name, types, value.len(), flag), value].concat()
    }

    /// Each of `types` is within the one before it.
    fn tag(&mut self, name: &str, types: &[&str], size: usize, flag: Option<u8>) -> Vec<u8> {
        let mut tag = self.name(name);
        if self.engine == Engine::V5_6 {
            for (depth, kind) in types.iter().enumerate() {
                tag.extend([self.name(kind), ints(&[i32::from(depth + 1 < types.len())])].concat());
            }
            return [tag, ints(&[size as i32]), vec![16 * flag.unwrap_or(0)]].concat();
        }
        tag.extend([self.name(types[0]), ints(&[size as i32, 0])].concat());
        tag.extend(types.get(1).map(|inner| self.name(inner)).unwrap_or_default());
        tag.extend(vec![0; if types[0] == "StructProperty" { 16 } else { 0 }]);
        [tag, Vec::from_iter(flag), vec![0]].concat()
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
