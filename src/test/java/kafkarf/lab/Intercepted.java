package kafkarf.lab;

import java.lang.reflect.Proxy;
import java.util.concurrent.Callable;
import kafkarf.run.Cluster;

/** Stands in for one kind of call to a cluster. */
public interface Intercepted {
  /** {@code real} makes the call itself. */
  Object answer(Object[] args, Callable<Object> real) throws Exception;

  /** The same cluster, but for the method of this name. */
  static Cluster call(Cluster cluster, String name, Intercepted instead) {
    return (Cluster)
        Proxy.newProxyInstance(
            Cluster.class.getClassLoader(),
            new Class<?>[] {Cluster.class},
            (proxy, method, args) -> {
              Callable<Object> real = () -> method.invoke(cluster, args);
              return method.getName().equals(name) ? instead.answer(args, real) : real.call();
            });
  }
}
