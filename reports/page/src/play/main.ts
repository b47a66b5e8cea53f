document.body.append("Fairshot");
export {};
