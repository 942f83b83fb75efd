"""The bundled proofs. Each file is loaded by its name, with `-` for `_`."""
