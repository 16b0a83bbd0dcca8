package dev.millrace.job.spark;

import io.delta.storage.S3LogStore;
import io.delta.storage.S3SingleDriverLogStore;
import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.fs.s3a.S3AUtils;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * A Delta log on S3, listed from where it is wanted. Delta's own lists a month of commits, a thousand to a request, several times
 * in each batch, and its {@code enableFastS3AListFrom} does not link against this Hadoop.
 */
public final class S3DeltaLog extends S3LogStore {
    /** Such a bucket lists its keys in no order. */
    private static final String DIRECTORY_BUCKET = "--x-s3";

    private final S3SingleDriverLogStore unconditional;

    public S3DeltaLog(Configuration configuration) {
        super(configuration);
        unconditional = new S3SingleDriverLogStore(configuration);
    }

    /** By the store that Delta would have chosen. */
    @Override
    public void write(Path file, Iterator<String> lines, Boolean overwrite, Configuration configuration)
            throws IOException {
        if (isSupported(file.getFileSystem(configuration), file)) {
            super.write(file, lines, overwrite, configuration);
        } else {
            unconditional.write(file, lines, overwrite, configuration);
        }
    }

    @Override
    public Iterator<FileStatus> listFrom(Path first, Configuration configuration) throws IOException {
        // VACUUM lists the table's other folders through here, and needs their subfolders.
        if (first.getParent().getName().equals("_delta_log")
                && first.getFileSystem(configuration) instanceof S3AFileSystem files
                && !files.getBucket().endsWith(DIRECTORY_BUCKET)) {
            try {
                Iterator<FileStatus> found = listed(files, resolvePathOnPhysicalStorage(first, configuration));
                if (found.hasNext()) {
                    return found;
                }
            } catch (SdkException e) {
                throw S3AUtils.translateException("list", first.getParent(), e);
            }
        }
        // It tells a missing folder from one that ends earlier.
        return super.listFrom(first, configuration);
    }

    /** Without subfolders, which a log's readers pass over. */
    private static Iterator<FileStatus> listed(S3AFileSystem files, Path first) {
        String from = files.pathToKey(first);
        String prefix = files.pathToKey(first.getParent()) + "/";
        return files
                .getS3AInternals()
                .getAmazonS3Client("a Delta log's end")
                .listObjectsV2Paginator(request -> request.bucket(files.getBucket())
                        .prefix(prefix)
                        .delimiter("/")
                        .startAfter(from.substring(0, from.length() - 1)))
                .contents()
                .stream()
                .filter(object -> object.key().compareTo(from) >= 0)
                .map(object -> new FileStatus(
                        object.size(),
                        false,
                        1,
                        files.getDefaultBlockSize(first),
                        object.lastModified().toEpochMilli(),
                        files.keyToQualifiedPath(object.key())))
                .iterator();
    }
}
