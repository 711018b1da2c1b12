// The desktop's side of the tray and of notifications, on a private session bus.
import dbus from "@particle/dbus-next";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { until } from "./wait.js";

const ICONS = join(import.meta.dirname, "../../../icons/tray");
const WATCHER = "org.kde.StatusNotifierWatcher";
const NOTIFICATIONS = "org.freedesktop.Notifications";
const { Message, Variant } = dbus;

export class Bus {
  /** Every notification so far, as `{ title, body, actions }`. */
  notifications = [];
  /** The address of every file that the file manager was asked to show. */
  revealed = [];
  #item;
  #bus;

  static async join(address, { tray }) {
    const self = new Bus();
    self.#bus = dbus.sessionBus({ busAddress: address });
    self.#bus.addMethodHandler((call) => self.#answer(call));
    await self.#bus.requestName(NOTIFICATIONS);
    await self.#bus.requestName("org.freedesktop.FileManager1");
    if (tray) await self.#bus.requestName(WATCHER);
    return self;
  }

  leave() {
    this.#bus.disconnect();
  }

  #answer(call) {
    const reply = (signature = "", ...body) => {
      this.#bus.send(Message.newMethodReturn(call, signature, body));
      return true;
    };
    const hosted = new Variant("b", true);
    switch (call.member) {
      case "RegisterStatusNotifierItem":
        this.#item = { destination: call.sender, path: call.body[0] };
        return reply();
      case "Get":
        return reply("v", hosted);
      case "GetAll":
        return reply("a{sv}", { IsStatusNotifierHostRegistered: hosted });
      case "Notify":
        return reply("u", this.notifications.push({ title: call.body[3], body: call.body[4], actions: call.body[5] }));
      case "ShowItems":
        this.revealed.push(...call.body[0]);
        return reply();
      default:
        return false;
    }
  }

  /** A desktop reports a click only on a notification that offers the default action. */
  click(notification) {
    if (!notification.actions.includes("default")) return;
    const body = [this.notifications.indexOf(notification) + 1, "default"];
    this.#bus.send(Message.newSignal("/org/freedesktop/Notifications", NOTIFICATIONS, "ActionInvoked", "us", body));
  }

  async #call(suffix, name, member, signature, ...body) {
    const { destination, path } = await until("the tray icon", () => this.#item);
    const message = new Message({ destination, path: path + suffix, interface: name, member, signature, body });
    return (await this.#bus.call(message)).body;
  }

  /** The name of the picture in icons/tray that the tray shows. */
  async icon() {
    const properties = "org.freedesktop.DBus.Properties";
    const [{ IconThemePath, IconName }] = await this.#call("", properties, "GetAll", "s", "org.kde.StatusNotifierItem");
    const pixels = (file) => PNG.sync.read(readFileSync(file)).data;
    const shown = pixels(join(IconThemePath.value, `${IconName.value}.png`));
    const names = readdirSync(ICONS).filter((name) => name.endsWith(".png"));
    return names.find((name) => pixels(join(ICONS, name)).equals(shown))?.replace(".png", "");
  }

  async menu() {
    const [, [, , items]] = await this.#call("/Menu", "com.canonical.dbusmenu", "GetLayout", "iias", 0, -1, []);
    return items.map(({ value: [id, { label }] }) => ({ id, label: label?.value })).filter((item) => item.label);
  }

  item(label) {
    return until(`${label} in the tray's menu`, async () => (await this.menu()).find((item) => label.test(item.label)));
  }

  async choose(label) {
    await until(`a click on ${label}`, async () => {
      const { id } = await this.item(label);
      return this.#call("/Menu", "com.canonical.dbusmenu", "Event", "isvu", id, "clicked", new Variant("i", 0), 0);
    });
  }
}
