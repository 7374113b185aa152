/** A map that forgets whatever was set longest ago once it is full. */
export class Recent<Value> extends Map<string, Value> {
  constructor(private readonly capacity: number) {
    super();
  }

  override set(key: string, value: Value): this {
    this.delete(key);
    if (this.size >= this.capacity) this.delete(this.keys().next().value ?? key);
    return super.set(key, value);
  }
}
