//! Tests of the library, the executable and the window, from outside. They share one binary, which links once.

mod command_line;
mod comparing;
mod exporting;
mod footprints;
mod gltf;
mod house;
mod images;
mod inspecting;
mod mishaps;
mod normal_maps;
mod normals;
mod orientation;
mod other_formats;
mod patching;
mod pictures;
mod reading;
mod support;
mod volumes;
mod window;
