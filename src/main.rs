fn main() -> std::process::ExitCode {
    fatekeeper::cli::main()
}
