package oddsmith;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.Callable;

/**
 * Gives what the rubric types. Failing that, it presses Enter for a program, up to a limit.
 * One serves every request, since a static Scanner holds on to it.
 */
final class Keyboard extends InputStream {
    private static final int MOST_ENTERS = 1000;

    private final OutputStream screen;
    private final Callable<String> ask;
    private InputStream line;
    private boolean typing;
    private int enters;
    private int unanswered;
    boolean wasAsked;

    Keyboard(OutputStream screen, Callable<String> ask) {
        this.screen = screen;
        this.ask = ask;
    }

    void begin(boolean typing) {
        this.typing = typing;
        line = InputStream.nullInputStream();
        enters = unanswered = 0;
        wasAsked = false;
    }

    void beginProgram() {
        enters = MOST_ENTERS;
    }

    private String nextLine() throws IOException {
        wasAsked = true;
        try {
            String typed = typing && unanswered == 0 ? ask.call() : null;
            if (typed != null) return typed + "\n";
        } catch (Exception error) {
            throw new IOException(error);
        }
        if (++unanswered > (typing ? MOST_ENTERS : enters)) {
            throw new Refusal("waits for input, but nobody is there to type");
        }
        if (typing) return "";
        screen.write('\n');
        return "\n";
    }

    private InputStream line() throws IOException {
        if (line.available() == 0) line = new ByteArrayInputStream(nextLine().getBytes("UTF-8"));
        return line;
    }

    @Override
    public int read() throws IOException {
        return line().read();
    }

    @Override
    public int read(byte[] buffer, int start, int length) throws IOException {
        return length == 0 ? 0 : line().read(buffer, start, length);
    }
}
