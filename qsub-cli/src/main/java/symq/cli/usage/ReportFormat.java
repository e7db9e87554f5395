package symq.cli.usage;

/** How {@code qacct} prints. */
enum ReportFormat {
    TEXT,
    JSON,
    CSV
}
