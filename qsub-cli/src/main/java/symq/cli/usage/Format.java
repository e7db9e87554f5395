package symq.cli.usage;

enum Format {
    TEXT,
    JSON,
    CSV
}
