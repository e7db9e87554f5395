package symq.planner.components;

import symq.model.site.ComponentRules;
import symq.model.site.Field;

/** A field as the search sees it. */
record FieldProfile(Field field, String cluster, String machineClass, double speed, int gpuSlots) {
    static FieldProfile of(Field field) {
        return new FieldProfile(
                field,
                ComponentRules.clusterOf(field),
                ComponentRules.classOf(field),
                ComponentRules.speedOf(field),
                field.totalGpuSlots());
    }

    int processors() {
        return field.processors();
    }
}
