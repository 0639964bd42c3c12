package pumphouse.api.server;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.DelegatingSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.handler.ssl.SslProvider;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.spi.tls.DefaultSslContextFactory;
import io.vertx.core.spi.tls.SslContextFactory;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * TLS that also takes HTTP/2 from a client that did not negotiate it, as the Kinesis client of AWS's SDK for Java does not.
 *
 * <p>Vert.x picks a connection's protocol as soon as it hears that the handshake is over. So where none was negotiated, that
 * news is held back until the first bytes show whether they are HTTP/2's preface.
 */
final class PrefaceSniffingTls extends JdkSSLEngineOptions {
    private static final String PREFACE_START = "PRI";
    private static final int MOST_SILENT_SECONDS = 60;

    @Override
    public JdkSSLEngineOptions copy() {
        return this;
    }

    @Override
    public SslContextFactory sslContextFactory() {
        return new DefaultSslContextFactory(SslProvider.JDK, false) {
            @Override
            public SslContext create() throws SSLException {
                return new Context(super.create());
            }
        };
    }

    private static final class Context extends DelegatingSslContext {
        Context(SslContext usual) {
            super(usual);
        }

        @Override
        protected SslHandler newHandler(ByteBufAllocator allocator, boolean startTls, Executor executor) {
            return new Handler(newEngine(allocator), executor);
        }

        @Override
        protected SslHandler newHandler(
                ByteBufAllocator allocator, String host, int port, boolean startTls, Executor executor) {
            return new Handler(newEngine(allocator, host, port), executor);
        }

        @Override
        protected void initEngine(SSLEngine engine) {}
    }

    private static final class Handler extends SslHandler {
        private boolean sawPreface;

        Handler(SSLEngine engine, Executor executor) {
            super(engine, executor);
        }

        @Override
        public void handlerAdded(ChannelHandlerContext context) throws Exception {
            context.pipeline().addAfter(context.name(), null, new Sniffer());
            super.handlerAdded(context);
        }

        @Override
        public @Nullable String applicationProtocol() {
            return sawPreface ? ApplicationProtocolNames.HTTP_2 : super.applicationProtocol();
        }

        /** It leaves the pipeline once the protocol is known, and then passes on the bytes that it has seen. */
        private final class Sniffer extends ByteToMessageDecoder {
            private @Nullable Future<?> patience;

            @Override
            public void userEventTriggered(ChannelHandlerContext context, Object event) throws Exception {
                if (!(event instanceof SslHandshakeCompletionEvent handshake && handshake.isSuccess())) {
                    super.userEventTriggered(context, event);
                } else if (applicationProtocol() == null) {
                    Runnable giveUp = () -> {
                        var unused = context.close();
                    };
                    patience = context.executor().schedule(giveUp, MOST_SILENT_SECONDS, TimeUnit.SECONDS);
                } else {
                    announce(context);
                }
            }

            @Override
            protected void decode(ChannelHandlerContext context, ByteBuf bytes, List<Object> output) {
                if (bytes.readableBytes() >= PREFACE_START.length()) {
                    sawPreface = bytes.toString(bytes.readerIndex(), PREFACE_START.length(), StandardCharsets.US_ASCII)
                            .equals(PREFACE_START);
                    announce(context);
                }
            }

            @Override
            protected void handlerRemoved0(ChannelHandlerContext context) {
                if (patience != null) {
                    patience.cancel(false);
                }
            }

            private void announce(ChannelHandlerContext context) {
                context.fireUserEventTriggered(SslHandshakeCompletionEvent.SUCCESS);
                context.pipeline().remove(this);
            }
        }
    }
}
