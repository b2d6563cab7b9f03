//! Tests of the library, the executable and the window, from outside. They share one binary, which links once.

mod command_line;
mod normals;
mod orientation;
mod patching;
mod pictures;
mod reading;
mod support;
mod window;
