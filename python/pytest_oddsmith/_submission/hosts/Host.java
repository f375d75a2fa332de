package oddsmith;

import static oddsmith.Members.lineage;
import static oddsmith.Members.methods;
import static oddsmith.Members.outline;
import static oddsmith.Members.sameName;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;

/** The student's process, for Java. It speaks the protocol of python_host.py, and judges nothing. */
public final class Host {
    private static final OutputStream OUT = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)) {
        @Override
        public void close() {}
    };
    /** The date of the files that the grader laid out. */
    private static final long LONG_AGO = 1_000_000_000_000L;
    private static SplittableRandom entropy = new SplittableRandom();
    private static long clockAhead;

    /** The file of each top-level class. */
    private Map<?, ?> files;
    /** The top-level class that the request is about, if it names one. */
    private String owner;
    /** The classes that compact source files stand for, and the one object that each has. */
    private List<?> compact;
    private final Map<Class<?>, Object> instances = new HashMap<>();
    private final BlockingQueue<String> requests = new LinkedBlockingQueue<>();
    private final Keyboard keyboard = new Keyboard(OUT, this::askForInput);
    private final Set<String> handedIn = Set.of(new File(".").list());
    private Classes classes;
    private Values values;
    /** The arguments of the latest call. */
    private Object[] latest;

    private static final class Exit extends Refusal {
        final int status;

        Exit(int status) {
            super("called System.exit()");
            this.status = status;
        }
    }

    // The student's source is compiled with these in place of the JDK's: see java_text.py.

    public static void exit(int status) {
        throw new Exit(status);
    }

    public static void sleep(Object... time) throws InterruptedException {}

    public static long currentTimeMillis() {
        return System.currentTimeMillis() + clockAhead;
    }

    public static synchronized long nextSeed() {
        return entropy.nextLong();
    }

    public static void main(String[] none) throws Exception {
        Classes.read(new File(System.getProperty("java.class.path")), "");
        Host host = new Host();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        new Thread(() -> {
            try {
                in.lines().forEach(host.requests::add);
            } finally { // when the grader is gone, go too, even from an endless loop
                Runtime.getRuntime().halt(1);
            }
        }).start();
        while (true) host.serve((Map<?, ?>) Json.read(host.requests.take()));
    }

    private void serve(Map<?, ?> request) throws IOException {
        Map<String, Object> reply = new HashMap<>();
        System.setOut(new PrintStream(OUT, false, "UTF-8"));
        System.setIn(keyboard);
        keyboard.begin(Boolean.TRUE.equals(request.get("typing")));
        clockAhead += ThreadLocalRandom.current().nextInt(1000, 1_000_000);
        try {
            answer(request, reply);
        } catch (Throwable error) {
            while (error.getCause() != null
                    && (error instanceof InvocationTargetException || error instanceof ExceptionInInitializerError)) {
                error = error.getCause();
            }
            reply.put("error", explain(error));
            reply.put("raised", raised(error));
        }
        Thread.interrupted();
        reply.put("asked", keyboard.wasAsked);
        send(reply);
    }

    private static void send(Map<String, Object> reply) throws IOException {
        System.out.flush();
        OUT.write(Json.write(reply, new StringBuilder("\0\036reply")).append('\n').toString().getBytes("UTF-8"));
        OUT.flush();
    }

    private String askForInput() throws IOException, InterruptedException {
        send(Map.of("input", true));
        return (String) ((Map<?, ?>) Json.read(requests.take())).get("line");
    }

    private void answer(Map<?, ?> request, Map<String, Object> reply) throws Throwable {
        String name = (String) request.get("name");
        owner = Objects.toString(request.get("owner"), "");
        if (request.containsKey("reset")) reset((Long) request.get("reset"), (Boolean) request.get("tidy"));
        switch ((String) request.get("do")) {
            case "hello":
                files = (Map<?, ?>) request.get("files");
                compact = (List<?>) request.get("compact");
                break;
            case "read":
                File file = new File(name);
                boolean isWritten = file.isFile() && file.lastModified() > LONG_AGO;
                reply.put("value", isWritten ? new String(Files.readAllBytes(file.toPath()), "UTF-8") : null);
                break;
            case "load":
                reply.put("missing", true);
                if (!name.isEmpty()) requireDefined(name.split("\\.")[0]);
                break;
            case "calls":
                List<Object> results = new ArrayList<>();
                reply.put("value", results);
                List<?> cycle = (List<?>) request.get("calls");
                for (int i = 0; i < (Long) request.get("count"); i++) {
                    results.add(values.encode(call((List<?>) cycle.get(i % cycle.size()))));
                }
                break;
            case "get":
                reply.put("missing", true);
                reply.put("value", get(values.decode(request.get("target"), Object.class), name));
                break;
            case "variable":
                Field field = staticField(name);
                if (field == null) throw new Refusal("is not a static field");
                reply.put("value", values.encode(field.get(holder(field))));
                break;
            case "arguments":
                // An inner class's constructor takes the outer object first.
                int count = ((Long) request.get("count")).intValue();
                reply.put("value", values.encode(Arrays.copyOfRange(latest, latest.length - count, latest.length)));
                break;
            case "equal":
                Object[] pair = (Object[]) values.decode(request.get("values"), Object[].class);
                reply.put("value", Objects.equals(pair[0], pair[1]));
                break;
            case "outline":
                reply.put("value", outline(classes.named(name, owner)));
                break;
            case "outlines":
                List<Object> outlines = new ArrayList<>();
                for (Class<?> kind : classes.all(owner)) {
                    if (!kind.isAnonymousClass() && !kind.isSynthetic() && !isCompact(kind)) outlines.add(outline(kind));
                }
                reply.put("value", outlines);
                break;
            case "run":
                run((List<?>) request.get("arguments"), reply);
                break;
            default:
                break;
        }
    }

    private void reset(long seed, boolean tidy) {
        instances.clear();
        seed(seed);
        classes = new Classes();
        values = new Values();
        // Windows deletes no open file. After a collection, another thread closes those left so.
        for (int tries = 0; tidy && !deleteNewFiles() && tries < 20; tries++) {
            System.gc();
            java.util.concurrent.locks.LockSupport.parkNanos(1_000_000L * tries);
        }
    }

    private boolean deleteNewFiles() {
        boolean allWent = true;
        for (String name : new File(".").list()) if (!handedIn.contains(name)) allWent &= delete(new File(name));
        return allWent;
    }

    private static boolean delete(File file) {
        if (file.isDirectory() && !Files.isSymbolicLink(file.toPath())) {
            for (File inside : file.listFiles()) delete(inside);
        }
        return file.delete();
    }

    private static void seed(long seed) {
        entropy = new SplittableRandom(seed);
        try {
            Field field = Class.forName("java.lang.Math$RandomNumberGeneratorHolder")
                    .getDeclaredField("randomNumberGenerator");
            field.setAccessible(true);
            ((Random) field.get(null)).setSeed(nextSeed());
        } catch (ReflectiveOperationException | RuntimeException otherJdk) {
            // Math.random() stays unseeded there: grading is as fair, but cannot be replayed.
        }
    }

    private Object call(List<?> call) throws Throwable {
        String name = (String) call.get(1);
        List<?> arguments = (List<?>) call.get(2);
        latest = new Object[arguments.size()];
        if (call.get(0) != null) {
            Object target = values.decode(call.get(0), Object.class);
            List<Method> methods = methods(target.getClass(), name);
            if (methods.isEmpty()) throw Members.missingFrom(lineage(target.getClass()));
            return invoke(methods, target, arguments);
        }
        Class<?> kind = classes.named(name, owner);
        if (kind != null) return make(kind, arguments);
        List<Method> methods = staticMethods(name);
        if (methods.isEmpty()) throw Members.missingFrom(holders(name));
        return invoke(methods, null, arguments);
    }

    private Object make(Class<?> kind, List<?> arguments) throws Throwable {
        if (Modifier.isAbstract(kind.getModifiers())) throw new Refusal("cannot be made: it is abstract");
        List<Object> all = new ArrayList<>(arguments);
        if (kind.isMemberClass() && !Modifier.isStatic(kind.getModifiers())) {
            Class<?> around = kind.getEnclosingClass();
            Object outer = isCompact(around) ? instance(around) : make(around, List.of());
            all.add(0, Map.of("object", ((Integer) ((Map<?, ?>) values.encode(outer)).get("object")).longValue()));
        }
        return invoke(Arrays.asList(kind.getDeclaredConstructors()), null, all);
    }

    private boolean isCompact(Class<?> kind) {
        return compact.contains(kind.getName());
    }

    private Object instance(Class<?> kind) throws ReflectiveOperationException {
        if (!instances.containsKey(kind)) {
            Constructor<?> constructor = kind.getDeclaredConstructor();
            constructor.setAccessible(true);
            instances.put(kind, constructor.newInstance());
        }
        return instances.get(kind);
    }

    /** Whether it is used without an object: it is static, or at the top of a compact source file. */
    private boolean standsAlone(Member member) {
        return Modifier.isStatic(member.getModifiers()) || isCompact(member.getDeclaringClass());
    }

    private Object holder(Member member) throws ReflectiveOperationException {
        return Modifier.isStatic(member.getModifiers()) ? null : instance(member.getDeclaringClass());
    }

    /** As a class, a static method or a static field. */
    private void requireDefined(String name) throws ClassNotFoundException {
        if (classes.named(name, owner) == null && staticMethods(name).isEmpty() && staticField(name) == null) {
            throw new Refusal(name + " is not defined.");
        }
    }

    /** The student's name for the file that holds a class. */
    private String fileOf(String binaryName) {
        return Objects.toString(files.get(Classes.topLevel(binaryName)), Classes.topLevel(binaryName) + ".java");
    }

    /** Calls the first of these methods or constructors that can take the arguments. */
    private Object invoke(List<? extends Executable> choices, Object target, List<?> arguments) throws Throwable {
        for (Executable choice : choices) {
            Parameter[] parameters = choice.getParameters();
            if (parameters.length != arguments.size()) continue;
            Object[] decoded = new Object[parameters.length];
            try {
                for (int i = 0; i < decoded.length; i++) {
                    decoded[i] = values.decode(arguments.get(i), parameters[i].getParameterizedType());
                }
            } catch (Values.Mismatch mismatch) {
                continue;
            }
            choice.setAccessible(true);
            latest = decoded;
            if (choice instanceof Constructor) return ((Constructor<?>) choice).newInstance(decoded);
            return ((Method) choice).invoke(target == null ? holder(choice) : target, decoded);
        }
        List<String> types = new ArrayList<>();
        for (Class<?> type : choices.get(0).getParameterTypes()) types.add(type.getSimpleName());
        throw new Refusal("cannot be called so: yours takes (" + String.join(", ", types) + ")");
    }

    /** The classes in which to look for "draw", or for "Lottery.draw". */
    private List<Class<?>> holders(String path) throws ClassNotFoundException {
        int dot = path.lastIndexOf('.');
        return dot < 0 ? classes.all(owner) : lineage(classes.named(path.substring(0, dot), owner));
    }

    private List<Method> staticMethods(String path) throws ClassNotFoundException {
        String name = path.substring(path.lastIndexOf('.') + 1);
        List<Method> methods = new ArrayList<>();
        for (Class<?> kind : holders(path)) methods.addAll(methods(kind, name));
        methods.removeIf(method -> !standsAlone(method));
        return methods;
    }

    /** The field that "LIMIT" or "Game.LIMIT" names, or null. The exact spelling wins. */
    private Field staticField(String path) throws ClassNotFoundException {
        String name = path.substring(path.lastIndexOf('.') + 1);
        Field found = null;
        for (Class<?> kind : holders(path)) {
            for (Field field : kind.getDeclaredFields()) {
                if (!standsAlone(field) || !sameName(field.getName(), name)) continue;
                field.setAccessible(true);
                if (field.getName().equals(name)) return field;
                if (found == null) found = field;
            }
        }
        return found;
    }

    private Object get(Object target, String name) throws IllegalAccessException {
        if (!methods(target.getClass(), name).isEmpty()) return Map.of("method", name);
        for (Class<?> kind : lineage(target.getClass())) {
            for (Field field : kind.getDeclaredFields()) {
                if (sameName(field.getName(), name)) {
                    field.setAccessible(true);
                    return values.encode(field.get(target));
                }
            }
        }
        throw Members.missingFrom(lineage(target.getClass()));
    }

    private void run(List<?> arguments, Map<String, Object> reply) throws Throwable {
        seed(nextSeed());
        keyboard.beginProgram();
        Object[] ofLatestCall = latest;
        for (Class<?> kind : new Classes().all(owner)) {
            for (Method main : methods(kind, "main")) {
                try {
                    Object target = Modifier.isStatic(main.getModifiers()) ? null : make(kind, List.of());
                    invoke(List.of(main), target, main.getParameterCount() == 0 ? List.of() : List.of(arguments));
                    reply.put("value", 0);
                } catch (InvocationTargetException thrown) {
                    if (!(thrown.getCause() instanceof Exit)) throw thrown;
                    reply.put("value", ((Exit) thrown.getCause()).status);
                } finally {
                    latest = ofLatestCall;
                }
                return;
            }
        }
        throw new Refusal("has no main method");
    }

    /** The rest of a sentence whose subject is the student's code. */
    private String explain(Throwable error) {
        String what = "threw " + error.toString().replaceFirst("^java\\.([a-z]+\\.)+", "");
        if (error instanceof Refusal) what = error.getMessage();
        if (error instanceof OutOfMemoryError) what = "ran out of memory";
        StackTraceElement place = placeOf(error);
        if (place == null) return what;
        return what + " (" + fileOf(place.getClassName()) + ", line " + place.getLineNumber() + ")";
    }

    /** For an exception from the student's own code, the names of its class and those above it. */
    private static List<String> raised(Throwable error) {
        List<String> names = new ArrayList<>();
        if (!(error instanceof Exception) || placeOf(error) == null) return names;
        for (Class<?> kind = error.getClass(); kind != null; kind = kind.getSuperclass()) names.add(kind.getSimpleName());
        return names;
    }

    private static StackTraceElement placeOf(Throwable error) {
        for (StackTraceElement frame : error.getStackTrace()) if (Classes.isStudents(frame.getClassName())) return frame;
        return null;
    }
}
