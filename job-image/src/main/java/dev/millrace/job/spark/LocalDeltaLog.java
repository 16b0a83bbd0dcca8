package dev.millrace.job.spark;

import io.delta.storage.HDFSLogStore;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A Delta log on a volume. Each batch lists the log's end several times, and Delta's own listing looks up every file in the folder,
 * which has a month of commits. This reads only their names.
 */
public final class LocalDeltaLog extends HDFSLogStore {

    public LocalDeltaLog(Configuration configuration) {
        super(configuration);
    }

    @Override
    public Iterator<FileStatus> listFrom(Path first, Configuration configuration) throws IOException {
        Path folder = first.getParent();
        String[] names = new File(folder.toUri().getPath()).list();
        if (names == null) {
            // Delta's own tells a missing folder from one that cannot be read.
            return super.listFrom(first, configuration);
        }
        FileSystem files = first.getFileSystem(configuration);
        String from = first.getName();
        return Stream.of(names).filter(name -> name.compareTo(from) >= 0).sorted().toList().stream()
                .flatMap(name -> statusOf(files, new Path(folder, new Path(null, null, name))))
                .iterator();
    }

    private static Stream<FileStatus> statusOf(FileSystem files, Path file) {
        try {
            return Stream.of(files.getFileStatus(file));
        } catch (FileNotFoundException _) {
            return Stream.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
