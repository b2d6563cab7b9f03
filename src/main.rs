//! The `normalscope` command.

// It backs large arrays with huge pages, which spares most of the page faults of a big mesh.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    normalscope::main()
}
