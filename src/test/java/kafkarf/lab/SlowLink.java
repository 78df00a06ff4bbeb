package kafkarf.lab;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A proxy on loopback that delays each of a client's requests. */
public final class SlowLink implements AutoCloseable {
  private final ServerSocket server =
      TestFiles.unchecked(() -> new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
  private final ExecutorService threads = Executors.newCachedThreadPool();

  public int port() {
    return server.getLocalPort();
  }

  public void forwardTo(String address, long delayMillis) {
    int port = Integer.parseInt(address.substring(address.indexOf(':') + 1));
    threads.execute(
        () -> {
          try {
            while (!server.isClosed()) {
              Socket client = server.accept();
              Socket broker = new Socket(InetAddress.getLoopbackAddress(), port);
              threads.execute(() -> copy(client, broker, delayMillis));
              threads.execute(() -> copy(broker, client, 0));
            }
          } catch (IOException closed) {
            // The test is over.
          }
        });
  }

  private static void copy(Socket from, Socket to, long delayMillis) {
    try (from;
        to) {
      DataInputStream in = new DataInputStream(from.getInputStream());
      while (!from.isClosed()) {
        byte[] frame = in.readNBytes(in.readInt());
        Thread.sleep(delayMillis);
        to.getOutputStream()
            .write(ByteBuffer.allocate(4 + frame.length).putInt(frame.length).put(frame).array());
      }
    } catch (IOException | InterruptedException closed) {
      // Either end has hung up.
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    threads.shutdownNow();
  }
}
