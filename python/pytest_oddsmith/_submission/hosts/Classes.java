package oddsmith;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A fresh copy of the student's classes, with static variables that start over. */
final class Classes extends ClassLoader {
    private static final Map<String, byte[]> COMPILED = new TreeMap<>();

    Classes() {
        super(Classes.class.getClassLoader());
    }

    static void read(File folder, String prefix) throws IOException {
        for (File file : folder.listFiles()) {
            String name = prefix + file.getName();
            if (file.isDirectory() && !name.equals("oddsmith")) read(file, name + ".");
            if (name.endsWith(".class")) {
                COMPILED.put(name.replaceAll("\\.class$", ""), Files.readAllBytes(file.toPath()));
            }
        }
    }

    static boolean isStudents(String binaryName) {
        return COMPILED.containsKey(binaryName);
    }

    /** The name, with its package, of the top-level class in which this one lies. */
    static String topLevel(String binaryName) {
        return binaryName.split("\\$")[0];
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
            throws ClassNotFoundException {
        byte[] code = COMPILED.get(name);
        if (code == null) return super.loadClass(name, resolve);
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, code, 0, code.length);
    }

    /** The class with this simple name, in any package and however nested, or null. */
    Class<?> named(String simpleName, String owner) throws ClassNotFoundException {
        String best = null;
        for (String name : namesIn(owner)) {
            boolean matches = ("." + name.replace('$', '.')).endsWith("." + simpleName);
            if (matches && (best == null || name.length() < best.length())) best = name;
        }
        return best == null ? null : loadClass(best);
    }

    List<Class<?>> all(String owner) throws ClassNotFoundException {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : namesIn(owner)) classes.add(loadClass(name));
        return classes;
    }

    /** The top-level class `owner` and those inside it; with no owner, every class. */
    private static List<String> namesIn(String owner) {
        List<String> names = new ArrayList<>(COMPILED.keySet());
        if (!owner.isEmpty()) names.removeIf(name -> !topLevel(name).equals(owner));
        return names;
    }
}
