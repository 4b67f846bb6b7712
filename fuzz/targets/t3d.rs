//! Unreal text and FModel JSON. Whatever imports must give a rig file that loads.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(toml) = hitreg_game::import_rig(text) {
        hitreg::rig::Rig::from_toml(&toml).unwrap();
    }
});
