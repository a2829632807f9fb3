// Takes the place of localStorage in the fog example: every save is read at the start, and written through.
const saves = (() => {
  const texts = new Map();
  let database = null;
  try {
    const opening = indexedDB.open("fog");
    opening.onupgradeneeded = () => opening.result.createObjectStore("zones", { keyPath: "key" });
    opening.onsuccess = () => {
      database = opening.result;
      database.transaction("zones").objectStore("zones").getAll().onsuccess = ({ target }) => {
        for (const { key, text } of target.result) texts.set(key, text);
      };
    };
  } catch {
    console.warn("Nothing will be saved");
  }

  function change(action, failed = null) {
    const transaction = database.transaction("zones", "readwrite");
    action(transaction.objectStore("zones"));
    transaction.onabort = failed;
    // Or a page that is closing would be gone before the browser commits.
    transaction.commit();
  }

  return {
    getItem: (key) => texts.get(key),
    setItem(key, text, failed) {
      texts.set(key, text);
      change((store) => store.put({ key, text }), failed);
    },
    removeItem(key) {
      texts.delete(key);
      change((store) => store.delete(key));
    },
  };
})();
