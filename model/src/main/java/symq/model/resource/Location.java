package symq.model.resource;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a request can ask of a field besides amounts. */
public interface Location {
    String name();

    String host();

    @Nullable
    String machineClass();

    List<String> features();
}
