// Each OpenTofu command fetches and decodes the schemas of the provider's 2,000 types, which is most of its work. This
// proxy passes on the schemas of the wanted types alone. It changes no schema, and no other call.
import { once } from 'node:events';
import { connect, createServer, type IncomingHttpHeaders, type ServerHttp2Stream } from 'node:http2';
import { createConnection } from 'node:net';

const GET_SCHEMA = '/tfplugin5.Provider/GetSchema';
/** The numbers of `resource_schemas` and `data_source_schemas` in the answer. Both are maps by the type's name. */
const SCHEMA_MAPS = [2, 3];
/** A gRPC message starts with a byte that says whether it is compressed, and four that give its length. */
const PREFIX_BYTES = 5;

export class SchemaFilter {
  public wantedTypes = new Set<string>();
  private schemas?: Promise<Field[]>;
  private readonly provider;
  private readonly server = createServer({ maxSessionMemory: 100 });

  public constructor(providerSocket: string) {
    this.provider = connect('http://localhost', {
      createConnection: () => createConnection(providerSocket),
      maxSessionMemory: 100,
    });
    // If the provider ends, each open call fails, and OpenTofu reports that.
    this.provider.on('error', () => {});
    this.server.on('stream', (call: ServerHttp2Stream, headers) => {
      call.on('error', () => {});
      const answer = headers[':path'] === GET_SCHEMA ? this.sendSchemas(call, headers) : this.forward(call, headers);
      answer.catch((error) => call.destroy(error));
    });
  }

  public async listen(socket: string) {
    await once(this.server.listen(socket), 'listening');
  }

  public close() {
    this.provider.destroy();
    this.server.close();
  }

  private async forward(call: ServerHttp2Stream, headers: IncomingHttpHeaders) {
    const answer = call.pipe(this.provider.request(headers));
    let trailers = {};
    answer.on('trailers', (received) => (trailers = received)).on('error', (error) => call.destroy(error));
    call.on('wantTrailers', () => call.sendTrailers(trailers)).on('close', () => answer.destroy());
    const [response] = await once(answer, 'response');
    // An error has its status in the headers, and nothing after them.
    if (response['grpc-status']) return call.respond(response, { endStream: true });
    call.respond(response, { waitForTrailers: true });
    answer.pipe(call);
  }

  private async sendSchemas(call: ServerHttp2Stream, headers: IncomingHttpHeaders) {
    const isWanted = ({ number, value }: Field) =>
      !SCHEMA_MAPS.includes(number) || this.wantedTypes.has(String(fieldsOf(value)[0].value));
    const fields = await (this.schemas ??= this.fetchSchemas(headers));
    const message = Buffer.concat([Buffer.alloc(PREFIX_BYTES), ...fields.filter(isWanted).map(({ whole }) => whole)]);
    message.writeUInt32BE(message.length - PREFIX_BYTES, 1);
    call.resume().respond({ 'content-type': 'application/grpc' }, { waitForTrailers: true });
    call.on('wantTrailers', () => call.sendTrailers({ 'grpc-status': '0' })).end(message);
  }

  private async fetchSchemas(headers: IncomingHttpHeaders) {
    const emptyRequest = Buffer.alloc(PREFIX_BYTES);
    const chunks = await this.provider.request(headers).end(emptyRequest).toArray();
    return fieldsOf(Buffer.concat(chunks).subarray(PREFIX_BYTES));
  }
}

interface Field {
  number: number;
  value: Buffer;
  /** With its number and length. */
  whole: Buffer;
}

/** Splits a protobuf message in which every field is a string or a message. */
function fieldsOf(message: Buffer) {
  let at = 0;
  const varint = (): number => {
    const byte = message[at++];
    return byte >= 128 ? byte - 128 + 128 * varint() : byte;
  };
  const fields: Field[] = [];
  while (at < message.length) {
    const [start, tag, length] = [at, varint(), varint()];
    fields.push({
      number: tag >> 3,
      value: message.subarray(at, at + length),
      whole: message.subarray(start, at + length),
    });
    at += length;
  }
  return fields;
}
