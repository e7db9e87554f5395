package symq.model.site;

import java.time.Instant;

/** An operator's word that a mode holds for everyone until a time, whatever the calendar says. */
public record ForcedMode(String mode, Instant until, String by) {}
