package oddsmith;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What a student's class declares and inherits. */
final class Members {
    static boolean sameName(String one, String other) {
        return one.replace("_", "").equalsIgnoreCase(other.replace("_", ""));
    }

    /** The class, then the student's classes and interfaces above it. */
    static List<Class<?>> lineage(Class<?> kind) {
        List<Class<?>> kinds = new ArrayList<>();
        for (; kind != null && Classes.isStudents(kind.getName()); kind = kind.getSuperclass()) kinds.add(kind);
        for (int i = 0; i < kinds.size(); i++) {
            for (Class<?> above : kinds.get(i).getInterfaces()) {
                if (Classes.isStudents(above.getName()) && !kinds.contains(above)) kinds.add(above);
            }
        }
        return kinds;
    }

    static List<Method> methods(Class<?> kind, String name) {
        List<Method> methods = new ArrayList<>();
        for (Class<?> each : lineage(kind)) Collections.addAll(methods, each.getDeclaredMethods());
        if (methods.isEmpty()) Collections.addAll(methods, kind.getMethods());
        methods.removeIf(method -> method.isSynthetic() || !sameName(method.getName(), name));
        return methods;
    }

    static Refusal missingFrom(List<Class<?>> kinds) {
        Set<String> names = new TreeSet<>();
        for (Class<?> kind : kinds) {
            for (Method method : kind.getDeclaredMethods()) if (!method.isSynthetic()) names.add(method.getName());
            for (Field field : kind.getDeclaredFields()) if (!field.isSynthetic()) names.add(field.getName());
        }
        List<String> some = new ArrayList<>(names).subList(0, Math.min(10, names.size()));
        return new Refusal("is not defined; found " + (some.isEmpty() ? "no other name" : String.join(", ", some)));
    }

    static List<Object> outline(Class<?> first) {
        if (first == null) throw new Refusal("is not a class");
        List<Object> outlines = new ArrayList<>();
        for (Class<?> kind : lineage(first)) {
            List<String> methods = new ArrayList<>();
            List<String> variables = new ArrayList<>();
            for (Method method : kind.getDeclaredMethods()) if (!method.isSynthetic()) methods.add(method.getName());
            for (Field field : kind.getDeclaredFields()) if (!field.isSynthetic()) variables.add(field.getName());
            outlines.add(List.of(kind.getSimpleName(), methods, variables, false));
        }
        return outlines;
    }
}
