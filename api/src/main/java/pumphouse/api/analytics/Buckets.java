package pumphouse.api.analytics;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import pumphouse.api.aws.AwsException;
import pumphouse.runtime.server.Allowances;

/** Stands in for S3: an object is the file {@code BUCKET/KEY} in one of the folders that applications may read. */
record Buckets(Allowances allowances) {
    /** The file of a structure that has a {@code BucketARN} and a {@code FileKey}. No key or link leads out of a folder. */
    Path fileOf(JsonNode object) {
        String bucket = Resources.bucket(object.path("BucketARN").asText());
        String key = object.path("FileKey").asText();
        for (Path folder : allowances.folders()) {
            if (holds(folder, bucket, key)) {
                return folder.resolve(bucket).resolve(key);
            }
        }
        throw AwsException.invalidArgument(
                "The server has no S3, and reads s3://%s/%s from the file %1$s/%2$s in a folder that it allows. %s"
                        .formatted(
                                bucket,
                                key,
                                allowances.folders().isEmpty()
                                        ? "It allows none: list one under allow.folders in the file that serve takes as --config."
                                        : "None of those folders has that file."));
    }

    /** The first {@code most} bytes of a file that {@link #fileOf} gave. */
    static byte[] read(Path file, int most) {
        try (InputStream content = Files.newInputStream(file)) {
            return content.readNBytes(most);
        } catch (IOException unreadable) {
            throw AwsException.invalidArgument("The server cannot read the file " + file.getFileName());
        }
    }

    private static boolean holds(Path folder, String bucket, String key) {
        try {
            Path file = folder.resolve(bucket).resolve(key).normalize();
            return file.startsWith(folder.resolve(bucket))
                    && Files.isRegularFile(file)
                    && file.toRealPath().startsWith(folder.toRealPath());
        } catch (IOException | InvalidPathException noSuchFile) {
            return false;
        }
    }
}
