"""Reports as JSON and SARIF."""
