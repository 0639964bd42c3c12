package pumphouse.flink.source;

import org.apache.flink.api.connector.source.SourceEvent;
import pumphouse.engine.spread.Cause;

/** From a reader, how far it has come. From the {@link Dealer}, in answer, how far every reader has. */
record Reached(Cause frontier) implements SourceEvent {}
