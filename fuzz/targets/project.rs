//! A `.uasset` or a file of C++. Whatever imports must give a rig file that loads.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for toml in hitreg_game::import_rigs_of_project(bytes) {
        hitreg::rig::Rig::from_toml(&toml).unwrap();
    }
});
