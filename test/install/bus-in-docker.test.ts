import { execa } from 'execa';
import { busContract } from '../bus/contract.ts';

const { failed } = await execa('docker', ['info'], { reject: false, timeout: 20_000 });

function officialImage() {
  let container;
  return {
    async start(config) {
      const { GenericContainer, Wait } = await import('testcontainers');
      if (container) await container.restart({ timeout: 0 });
      container ??= await new GenericContainer('nats:alpine')
        .withCopyContentToContainer([{ content: config('/tmp'), target: '/muster.conf' }])
        // Inside the container, loopback and a random port could not be reached.
        .withCommand([
          '--config',
          '/muster.conf',
          '--addr',
          '0.0.0.0',
          '--port',
          '4222',
          '--http_port',
          '8222',
        ])
        .withExposedPorts(4222, 8222)
        .withWaitStrategy(Wait.forHttp('/healthz', 8222))
        .start();
      return container.getMappedPort(4222);
    },
    stop: async () => void (await container?.stop()),
  };
}

busContract(officialImage, failed ? 'no Docker engine answers' : undefined);
