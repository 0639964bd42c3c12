package pumphouse.api.aws;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.dataformat.cbor.CBORGenerator;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** The two forms of a body. A request is answered in its own. */
public enum Encoding {
    JSON("application/x-amz-json-1.1", new ObjectMapper()),
    CBOR("application/x-amz-cbor-1.1", new CBORMapper());

    private final String contentType;

    @SuppressWarnings("ImmutableEnumChecker") // It is not changed after the constructor.
    private final ObjectMapper mapper;

    Encoding(String contentType, ObjectMapper mapper) {
        this.contentType = contentType;
        this.mapper = mapper.registerModule(new SimpleModule().addSerializer(Instant.class, new Timestamps()))
                .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);
    }

    /** {@code mediaType} is in lower case, without parameters. */
    static Optional<Encoding> of(String mediaType) {
        return Stream.of(values())
                .filter(encoding -> encoding.contentType.equals(mediaType))
                .findFirst();
    }

    static JsonNode toTree(Object value) {
        return JSON.mapper.valueToTree(value);
    }

    String contentType() {
        return contentType;
    }

    /** Reads a request's body, and checks it against its shape. */
    Fields read(Structure shape, byte[] body) {
        try (JsonParser input = mapper.createParser(body)) {
            if (input.nextToken() != JsonToken.START_OBJECT) {
                throw AwsException.unreadable("The request's body must be one " + this + " object");
            }
            Fields fields = shape.read(input);
            if (input.nextToken() != null) {
                throw AwsException.unreadable("The request's body goes on after its object");
            }
            Violations.refuseAny(shape, fields);
            return fields;
        } catch (JsonProcessingException malformed) {
            throw AwsException.unreadable(malformed.getOriginalMessage());
        } catch (IOException malformed) {
            throw AwsException.unreadable("The request's body is not " + this + ": " + malformed.getMessage());
        }
    }

    byte[] write(Reply reply) {
        if (reply instanceof Reply.Encoded encoded) {
            return encoded.bytes();
        }
        ByteArrayBuilder bytes = new ByteArrayBuilder();
        try (JsonGenerator output = mapper.createGenerator(bytes)) {
            if (reply instanceof Reply.Written written) {
                written.writeTo(output);
            } else if (reply instanceof Members members) {
                output.writeObject(members);
            }
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
        return bytes.toByteArray();
    }

    /** JSON has seconds with a fraction. CBOR has tag 1 on whole milliseconds, which AWS's clients expect, not seconds. */
    private static final class Timestamps extends JsonSerializer<Instant> {
        @Override
        public void serialize(Instant time, JsonGenerator output, SerializerProvider provider) throws IOException {
            if (output instanceof CBORGenerator cbor) {
                cbor.writeTag(1);
                cbor.writeNumber(time.toEpochMilli());
            } else {
                output.writeNumber(BigDecimal.valueOf(time.toEpochMilli(), 3));
            }
        }
    }
}
