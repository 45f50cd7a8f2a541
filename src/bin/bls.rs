fn main() -> std::process::ExitCode {
    bounded_cli::main::<bounded_bls::Bls>()
}
